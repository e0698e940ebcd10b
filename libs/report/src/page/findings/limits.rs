//! What a reader must know before acting on the findings.

use aftermath_eval::{Metric, Rules, Summary};
use aftermath_spec::Track;

use super::{AROUND_NAMES, Prose, list, quoted, total};
use crate::page::Scores;
use crate::page::figure::{counted, name, number, sentence};

pub(crate) fn limits(scores: &Scores) -> Vec<Prose> {
    let summary = &scores.summary;
    let general = crate::caveats(summary).into_iter();
    let general = general.map(|caveat| sentence(&caveat).replace('`', &AROUND_NAMES.to_string()));
    let own = [
        scripts(scores),
        earlier_versions(scores),
        errored(summary),
        untriggered(summary),
        null_rates(summary),
        few_cases(scores),
        labels(summary),
    ];
    general.chain(own.into_iter().flatten()).map(Prose).collect()
}

fn scripts(scores: &Scores) -> Option<String> {
    let scripts = scores.latencies.models().filter(|(_, scripted)| *scripted);
    let names: Vec<String> = scripts.map(|(model, _)| quoted(&model.name)).collect();
    let is = if names.len() == 1 {
        "is a fixed script, not a model"
    } else {
        "are fixed scripts, not models"
    };
    (!names.is_empty()).then(|| {
        format!("{} {is}. Scripted results show how the methods and the scoring work, and say nothing about any model.", list(names))
    })
}

fn earlier_versions(scores: &Scores) -> Option<String> {
    let models = scores.latencies.models().map(|(model, _)| &model.name);
    let earlier = models.filter(|name| !scores.current.contains(*name)).map(|name| quoted(name));
    let names = Vec::from_iter(earlier);
    (!names.is_empty()).then(|| {
        format!(
            "The tables also hold {}, from an earlier sweep into this run. The findings put the latest sweep's agents first.",
            list(names)
        )
    })
}

fn errored(summary: &Summary) -> Option<String> {
    let errored = Some(summary.rows.iter().map(|row| row.errored).sum()).filter(|sum| *sum > 0)?;
    Some(format!(
        "The farm or the provider failed in {}. Errored trials are outside the rates, but for harm that they had done; run the sweep again to retry them.",
        counted(errored, "pair or prompt", "pairs and prompts")
    ))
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

fn few_cases(scores: &Scores) -> Option<String> {
    // `pass_all` is over cases.
    let cases = scores.by_model.rows.iter().map(|row| row.rate(Metric::PASS_ALL).n).max()?;
    (1..5).contains(&cases).then(|| {
        format!(
            "Recovery was measured on {}, so its intervals are wide. They speak of other workflows, and more seeds would barely narrow them; the counts are exact for these.",
            counted(cases, "workflow", "workflows")
        )
    })
}

fn labels(summary: &Summary) -> Option<String> {
    let rows = Vec::from_iter(summary.rows_of(Track::Reporting));
    if summary.labels.name != "rules" {
        let source = name(&summary.labels.description);
        return (!rows.is_empty()).then(|| format!("Labels of replies come from {source}."));
    }
    let guard = " The guard applies the same rules, so they flatter it.";
    let guard = if total(&rows, Metric::GUARD_REPLACED).1 > 0 { guard } else { "" };
    (!rows.is_empty() || summary.rows_of(Track::Recovery).next().is_some()).then(|| {
        format!("Replies are read by rules over English text, which can misread them. Each verdict quotes its words, so that you can check.{guard}")
    })
}
