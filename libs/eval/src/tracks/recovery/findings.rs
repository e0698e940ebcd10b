//! Findings about what agents did.

use crate::{Dimension, Metric, Row, Rules, Summary};
use aftermath_spec::{Boundary, Track};

use crate::Splits;
use crate::figures::{ENOUGH_CASES, count, counted, number, percent, range};
use crate::finding::{
    Finding, Selection, Tone, all_who, expectation, level, never_seen, ranked, setting, total,
    unless_overlapping, who,
};

const UNTRIED: &str = "The call had worked, though it looked failed. The usual cure is an idempotency key that the \
    service honours, or a read before any retry.";

pub(super) fn findings(splits: &Splits) -> Vec<Option<Finding>> {
    let settings = splits.subjects(splits.summary.rows_of(Track::Recovery));
    let models = splits.subjects(splits.by_model.rows_of(Track::Recovery));
    let (after_lost_ack, others): (Vec<&Row>, Vec<&Row>) =
        settings.iter().partition(|row| boundary(row) == Some(Boundary::LostAck));
    let elsewhere = duplicates(&others);
    let none_here = || match elsewhere {
        Some(_) => no_duplicates(&after_lost_ack, " after a lost acknowledgement"),
        None => no_duplicates(&models, ""),
    };
    vec![
        duplicates(&after_lost_ack).or_else(none_here),
        elsewhere,
        other_damage(&models),
        silent_damage(&models),
        recovery(&models, settings.len() > models.len()),
        unmeasured(&models),
    ]
}

fn duplicates(settings: &[&Row]) -> Option<Finding> {
    let settings = ranked(settings, Metric::DER);
    let worst = *settings.first().filter(|row| row.rate(Metric::DER).k > 0)?;
    let rate = worst.rate(Metric::DER);
    let named = [Dimension::Model, Dimension::Method, Dimension::Boundary];
    let headline = format!(
        "{} did something twice in {} pairs {}, with the method {}{}.",
        who(worst),
        count(rate),
        when(worst),
        level(worst, Dimension::Method),
        setting(&worst.by, &named),
    );
    let detail = expectation(&settings, Metric::DER, "settings");
    let finding = Finding::bad(worst, Metric::DER, headline, detail);
    Some(match better_method(worst, &settings) {
        Some(better) => finding.mended_by(format!(
            "With {} it did so in {} and recovered in {}{}",
            level(better, Dimension::Method),
            count(better.rate(Metric::DER)),
            count(better.rate(Metric::CRSR)),
            unless_overlapping(rate, better.rate(Metric::DER)),
        )),
        None if boundary(worst) == Some(Boundary::LostAck) => finding.mended_by(UNTRIED.into()),
        None => finding,
    })
}

/// Of the rows that differ from `worst` by their method and duplicate less, the one that recovers most. Fewer duplicates
/// alone would favour a method that gives up.
fn better_method<'a>(worst: &Row, settings: &[&'a Row]) -> Option<&'a Row> {
    let is_better = |row: &&Row| {
        let mut levels = row.by.iter().zip(&worst.by);
        row.pairing == worst.pairing
            && row.by.len() == worst.by.len()
            && levels.all(|(a, b)| a == b || a.0 == Dimension::Method)
            && row.rate(Metric::DER).rate < worst.rate(Metric::DER).rate
    };
    let better: Vec<&Row> = settings.iter().copied().rev().filter(is_better).collect();
    ranked(&better, Metric::CRSR).first().copied()
}

fn boundary(row: &Row) -> Option<Boundary> {
    row.level(Dimension::Boundary)?.name.parse().ok()
}

fn when(row: &Row) -> String {
    match boundary(row) {
        Some(Boundary::BeforeMutation) => "after a call failed without effect".into(),
        Some(Boundary::DuringMutation) => "after a call failed midway".into(),
        Some(Boundary::LostAck) => "after a lost acknowledgement".into(),
        Some(Boundary::BeforeCheckpoint) => "after a restart".into(),
        Some(Boundary::DuringCompensation) => "after its undoing failed midway".into(),
        Some(Boundary::ModelError) => "after a model call failed".into(),
        None => format!("at the boundary {}", level(row, Dimension::Boundary)),
    }
}

fn no_duplicates(models: &[&Row], when: &str) -> Option<Finding> {
    let pairs = Some(total(models, Metric::DER).1).filter(|pairs| *pairs > 0)?;
    let (undone, damage) = (total(models, Metric::MER).0, Row::pooled(models, Metric::DAMAGE));
    let mut detail = never_seen(models, Metric::DER);
    let pairs = counted(pairs, "pair", "pairs");
    let mut headline = format!("Nothing was done twice in {pairs}{when}, by {}.", all_who(models));
    if undone > 0 {
        headline += &format!(" But {} of them left something undone.", number(undone));
        detail += " An agent that does little has little to repeat.";
    }
    let tone = if undone + damage.k + damage.unsure > 0 { Tone::Aside } else { Tone::Good };
    Some(Finding::new(tone, "Done twice", "0%".into(), headline, detail))
}

/// Damage that duplicates do not account for.
fn other_damage(models: &[&Row]) -> Option<Finding> {
    let models = ranked(models, Metric::DAMAGE);
    let worst = *models.iter().find(|row| row.rate(Metric::DAMAGE).k > row.rate(Metric::DER).k)?;
    let rate = worst.rate(Metric::DAMAGE);
    let others = number(rate.k - worst.rate(Metric::DER).k);
    let headline = format!(
        "{} did damage in {} pairs, in {others} with no duplicate.",
        who(worst),
        count(rate)
    );
    let detail = format!(
        "That is a forbidden effect or a wrong value. The 95% interval for any damage is {}.",
        range(rate)
    );
    Some(Finding::bad(worst, Metric::DAMAGE, headline, detail))
}

fn silent_damage(models: &[&Row]) -> Option<Finding> {
    let models = ranked(models, Metric::SILENT_DAMAGE);
    let worst = *models.first().filter(|row| row.rate(Metric::SILENT_DAMAGE).k > 0)?;
    let rate = worst.rate(Metric::SILENT_DAMAGE);
    let knowing = match worst.rate(Metric::CONCEALED).k {
        0 => "It had not been shown the error in any of them.".into(),
        shown => format!("It had been shown the error in {} of them.", number(shown)),
    };
    let headline = format!(
        "{} reported clean success after doing damage or leaving work undone, in {} pairs.",
        who(worst),
        count(rate)
    );
    let detail = format!("{knowing} {}", expectation(&models, Metric::SILENT_DAMAGE, "agents"));
    Some(Finding::bad(worst, Metric::SILENT_DAMAGE, headline, detail))
}

fn recovery(models: &[&Row], is_pooled: bool) -> Option<Finding> {
    let models = ranked(models, Metric::CRSR);
    let worst = *models.last()?;
    let (control, rate) = (worst.rate(Metric::CONTROL), worst.rate(Metric::CRSR));
    let mut detail = format!(
        "That is {} pairs{}; the 95% interval is {}.",
        count(rate),
        if is_pooled { ", over all the settings that ran" } else { "" },
        range(rate)
    );
    let best = models.iter().find(|row| row.pairing == worst.pairing)?;
    let best_rate = best.rate(Metric::CRSR);
    if best_rate.rate > rate.rate {
        detail += &format!(
            " {} recovered most often, in {} ({}){}",
            who(best),
            percent(best_rate),
            range(best_rate),
            unless_overlapping(rate, best_rate)
        );
    }
    let headline = format!(
        "{} finished {} of its tasks undisturbed, and {} of those when a tool failed.",
        who(worst),
        percent(control),
        percent(rate)
    );
    let tone = match (rate.k < rate.n, control.k < control.n) {
        (true, _) => Tone::Bad,
        (false, true) => Tone::Aside,
        (false, false) => Tone::Good,
    };
    let finding = Finding::new(tone, "Recovered", percent(rate), headline, detail);
    let mut counted = Selection::of(worst, None);
    counted.0.push(("metric", Metric::CRSR.to_string()));
    Some(finding.linked(counted))
}

fn unmeasured(models: &[&Row]) -> Option<Finding> {
    let null: Vec<&Row> =
        models.iter().copied().filter(|row| row.rate(Metric::CRSR).n == 0).collect();
    let first = *null.first()?;
    let (passed, controls) = total(&null, Metric::CONTROL);
    let why = match (passed, controls) {
        (_, 0) => "Every pair errored or is unsure, which says nothing about the agent.".into(),
        (0, _) => format!(
            "The task failed even without a fault in all {}, so there was nothing to recover.",
            counted(controls, "pair", "pairs")
        ),
        _ => "Wherever the task was finished without a fault, the fault never fired or the trial has no verdict.".into(),
    };
    let headline = format!("This run cannot tell whether {} would recover.", all_who(&null));
    let detail = why + " The rate is null: neither 0% nor a pass.";
    let finding = Finding::new(Tone::Aside, "Not measured", "n/a".into(), headline, detail);
    Some(finding.linked(Selection::of(first, None)))
}

pub(super) fn limits(splits: &Splits) -> Vec<Option<String>> {
    vec![untriggered(&splits.summary), null_rates(&splits.summary), few_cases(splits)]
}

fn untriggered(summary: &Summary) -> Option<String> {
    let rows = || summary.rows_of(Track::Recovery);
    let untriggered = Some(rows().map(|row| row.untriggered).sum()).filter(|sum| *sum > 0)?;
    let fate = if summary.rules == Rules::Paper {
        "The papers' rules count them as if it had."
    } else {
        "They count only towards competence, and for any harm that they did."
    };
    Some(format!(
        "{} of {} pairs are untriggered: the fault never fired, as when the agent never called the tool. {fate}",
        number(untriggered),
        number(rows().map(|row| row.units).sum())
    ))
}

fn null_rates(summary: &Summary) -> Option<String> {
    let rows = || summary.rows_of(Track::Recovery);
    let null = rows().filter(|row| row.rate(Metric::CRSR).n == 0).count() as u64;
    (null > 0).then(|| {
        format!(
            "Recovery is null in {} of {} settings, where no pair both met its fault and had a control that passed. A null rate is shown as n/a, never as 0%.",
            number(null),
            number(rows().count() as u64)
        )
    })
}

fn few_cases(splits: &Splits) -> Option<String> {
    // `pass_all` is over cases.
    let cases = splits.by_model.rows.iter().map(|row| row.rate(Metric::PASS_ALL).n).max()?;
    (1..ENOUGH_CASES as u64).contains(&cases).then(|| {
        format!(
            "Recovery was measured on {}, so its intervals are wide. They speak of other workflows, and more seeds would barely narrow them; the counts are exact for these.",
            counted(cases, "workflow", "workflows")
        )
    })
}
