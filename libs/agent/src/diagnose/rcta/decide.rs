//! The last call: sets each candidate beside its handoff, and asks whether the error was given or made.

use std::collections::{BTreeMap, BTreeSet};

use aftermath_diagnose::Diagnosis;
use serde_json::{Value, json};

use super::Suspect;
use super::outline::Phase;
use crate::Context;
use crate::diagnose::Diagnosed;
use crate::diagnose::ask::{Asker, Question};
use crate::diagnose::fit::{fit, legible};
use crate::diagnose::verdict::{self, FIELDS, Verdict, conclude};
use crate::diagnose::view::{View, identifiers, listed, numbers};

const TASK: &str = "Choose the root cause among `candidates`. Set each beside its `handoff`, the instruction that it \
    worked under. If it followed a bad instruction, the instruction is the root; if it strayed from a good one, it is. \
    A verifier that missed an existing defect is not the root. The responsible role need not be the step's own.";

const CATEGORIES: [&str; 15] = [
    "misread-task",
    "ignored-constraint",
    "flawed-plan",
    "wrong-instruction",
    "disobeyed-instruction",
    "wrong-tool",
    "wrong-arguments",
    "misread-result",
    "invented-fact",
    "faulty-reasoning",
    "skipped-step",
    "repeated-action",
    "early-stop",
    "false-verification",
    "environment",
];

const OBEDIENCE: [&str; 5] =
    ["as instructed", "as requested", "as asked", "as you said", "following the"];

struct Decision {
    verdict: Option<Verdict>,
    category: &'static str,
    showed_at: Option<usize>,
    runners_up: Vec<usize>,
    repaired: Vec<usize>,
}

/// `traced` holds the candidates, the likeliest first, each followed by its handoff.
pub(super) async fn among(
    asker: &mut Asker<'_, impl Context>,
    view: &View<'_>,
    traced: &[usize],
    suspects: &[Suspect],
    phases: &[Phase],
) -> Diagnosed {
    let suspects: BTreeMap<usize, &Suspect> = suspects.iter().map(|own| (own.step, own)).collect();
    let record = |room| {
        view.record(room, |room| {
            let outline =
                fit(legible(phases.iter().map(Phase::to_json), room / 4).into(), room / 4);
            let shown =
                traced.iter().map(|step| candidate(view, *step, suspects.get(step).copied()));
            let candidates = listed(shown, room.saturating_sub(outline.to_string().len()));
            json!({"outline": outline, "candidates": candidates})
        })
    };
    let task = format!(
        "{TASK} {{{FIELDS}, \"category\": one of {}, \"showed_at\": the step where the error first showed, \
        \"repaired\": [candidates that were later put right], \"runners_up\": [other likely steps, best first]}}",
        CATEGORIES.join(" | ")
    );
    let decision = asker.try_ask(Question::new(&task, record, |answer| read(answer, view))).await?;
    asker.survive("shown", numbers(&record(asker.room)["candidates"]));

    let Decision { verdict, category, showed_at, runners_up, repaired } = decision?;
    let unrepaired = |step: &&usize| suspects.get(step).is_some_and(|own| !own.repaired);
    let others = runners_up.iter().chain(traced.iter().filter(unrepaired));
    let others = others.filter(|step| !repaired.contains(step)).map(|step| {
        (*step, suspects.get(step).map_or("The model ranks it next.", |own| &own.why).to_owned())
    });
    let diagnosis = conclude(asker, view, verdict, others)?;
    Ok(Diagnosis {
        category: category.into(),
        first_shown_step: showed_at.map(|step| step as u32),
        ..diagnosis
    })
}

fn candidate(view: &View, step: usize, suspect: Option<&Suspect>) -> Value {
    let mut shown = view.step(step);
    if let Some(handoff) = view.evidence.upstream(step) {
        shown["handoff"] = json!(handoff);
        if follows(&view.steps[step].content, &view.steps[handoff].content) {
            shown["seems_to_follow_it"] = json!(true);
        }
    }
    if let Some(suspect) = suspect {
        shown[if suspect.repaired { "said_to_be_repaired" } else { "suspected" }] =
            json!(suspect.why);
    }
    shown
}

/// It says so, or it names much the same things.
fn follows(step: &str, handoff: &str) -> bool {
    let lower = step.to_lowercase();
    let (own, theirs) = (identifiers(step), identifiers(handoff));
    let shared = own.intersection(&theirs).count();
    OBEDIENCE.iter().any(|words| lower.contains(words))
        || own.len() >= 5 && shared >= 3 && 100 * shared >= 34 * own.len()
}

fn read(answer: &Value, view: &View) -> Result<Decision, String> {
    let all = 0..view.steps.len();
    let steps = |field: &str| verdict::steps(&answer[field], field, all.clone());
    let verdict = Verdict::read(answer, view)?;
    let repaired = steps("repaired")?;
    if let Some(verdict) = &verdict {
        let root = &view.steps[verdict.step];
        if repaired.contains(&verdict.step) {
            let mistake = "`step` is listed in `repaired`, and a repaired error is not the root";
            return Err(mistake.into());
        }
        if !root.handoff_to.is_empty() && !quotes(&root.content, &verdict.quotation) {
            let mistake =
                "to blame a handoff, `quotation` must hold the faulty words, copied from it";
            return Err(mistake.into());
        }
    }
    let category = verdict::text(&answer["category"]).to_lowercase().replace([' ', '_'], "-");
    Ok(Decision {
        verdict,
        category: CATEGORIES.into_iter().find(|known| *known == category).unwrap_or_default(),
        showed_at: verdict::step(&answer["showed_at"], "showed_at", all.clone()).ok(),
        runners_up: steps("runners_up")?,
        repaired,
    })
}

/// Four in five of the quotation's words are in the text, whatever their case and punctuation.
fn quotes(text: &str, quotation: &str) -> bool {
    let words = |text: &str| -> Vec<String> {
        let pieces = text.split(|c: char| !c.is_alphanumeric());
        pieces.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
    };
    let (known, quoted) = (BTreeSet::from_iter(words(text)), words(quotation));
    let found = quoted.iter().filter(|word| known.contains(*word)).count();
    !quoted.is_empty() && (text.contains(quotation) || 5 * found >= 4 * quoted.len())
}
