//! `echo`: analysts of different outlooks read context in layers, and vote by confidence on step and role apart.
//!
//! Three read the whole trajectory. Three more read it in layers around the steps that those named.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Diagnosed;
use super::ask::{Asker, Question, Unanswered};
use super::fit::clip;
use super::verdict::{FIELDS, Verdict, conclude};
use super::view::{View, distinct, listed};
use crate::Context;

const SURVEYORS: [&str; 3] = [
    "Weigh all the evidence evenly.",
    "Look for patterns: follow how an error spread from step to step.",
    "Be ready to blame a subtle slip on moderate evidence.",
];
const INSPECTORS: [&str; 3] = [
    "Blame only on strong, plain evidence.",
    "Look at details: exact wording, values and small inconsistencies.",
    "Doubt the obvious explanation, and test the others.",
];

/// How much is shown of a step within each distance of a suspect.
const LAYERS: [(usize, usize); 3] = [(1, usize::MAX), (3, 400), (6, 160)];
/// Of the other steps, handoffs and errors are shown, this briefly.
const MILESTONE_BYTES: usize = 100;
const LEAST_CONFIDENCE: f64 = 0.3;

type Vote = Option<(Verdict, f64)>;

pub(super) async fn run(asker: &mut Asker<'_, impl Context>, view: &View<'_>) -> Diagnosed {
    let survey = SURVEYORS.map(|outlook| question(outlook, view, |room| view.whole(room)));
    let mut answers = asker.ask_all(&survey).await?;
    let named = |answers: &[Result<Vote, Unanswered>]| {
        Vec::from_iter(answers.iter().flatten().flatten().map(|(verdict, _)| verdict.step))
    };
    let suspects = named(&answers);
    if !suspects.is_empty() {
        let record =
            |room| view.record(room, |room| json!({"steps": layered(view, &suspects, room)}));
        let inspection = INSPECTORS.map(|outlook| question(outlook, view, record));
        answers.extend(asker.ask_all(&inspection).await?);
    }
    asker.survive("survey", suspects);
    asker.survive("votes", named(&answers));
    if answers.iter().all(Result::is_err) {
        answers.remove(0)?;
    }
    let mut votes: Vec<(Verdict, f64)> = answers.into_iter().flatten().flatten().collect();
    votes.retain(|(_, confidence)| *confidence >= LEAST_CONFIDENCE);
    let mut ranked = tally(&votes, |verdict| verdict.step).into_iter();
    let role = tally(&votes, |verdict| verdict.role.clone()).into_iter().next();
    let root = ranked.next().zip(role).map(|(step, role)| Verdict { role: role.role, ..step });
    conclude(asker, view, root, ranked.map(|verdict| (verdict.step, verdict.reason)))
}

fn question<'a>(
    outlook: &str,
    view: &'a View,
    record: impl Fn(usize) -> Value + Send + Sync + 'a,
) -> Question<'a, Vote> {
    let task = format!(
        "You are one of a panel. {outlook} Name the root cause: {{{FIELDS}, \"confidence\": from 0 to 1}}"
    );
    Question::new(&task, record, move |answer| {
        let Some(verdict) = Verdict::read(answer, view)? else { return Ok(None) };
        let confidence = answer["confidence"].as_f64().filter(|own| (0.0..=1.0).contains(own));
        Ok(Some((verdict, confidence.ok_or("`confidence` is not a number from 0 to 1")?)))
    })
}

fn layered(view: &View, suspects: &[usize], room: usize) -> Value {
    let count = view.steps.len();
    let at_distance = |distance: usize| {
        suspects.iter().flat_map(move |own| [own.checked_sub(distance), Some(own + distance)])
    };
    let near = (0..=LAYERS[2].0).flat_map(at_distance).flatten().filter(|step| *step < count);
    let is_milestone =
        |step: &usize| view.steps[*step].failed || !view.steps[*step].handoff_to.is_empty();
    let shown = distinct(near.chain((0..count).filter(is_milestone))).map(|step| {
        let distance = suspects.iter().map(|own| own.abs_diff(step)).min().unwrap_or(usize::MAX);
        let layer = LAYERS.iter().find(|(reach, _)| distance <= *reach);
        let mut shown = view.step(step);
        shown["text"] =
            clip(&view.steps[step].content, layer.map_or(MILESTONE_BYTES, |layer| layer.1)).into();
        shown
    });
    listed(shown, room)
}

/// One verdict for each choice, by the confidence that it gathered. A tie goes to the lesser choice.
fn tally<K: Ord>(votes: &[(Verdict, f64)], choice: impl Fn(&Verdict) -> K) -> Vec<Verdict> {
    let mut totals = BTreeMap::new();
    for (verdict, confidence) in votes {
        totals.entry(choice(verdict)).or_insert((verdict, 0.0)).1 += confidence;
    }
    let mut ranked = Vec::from_iter(totals.into_values());
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    ranked.into_iter().map(|(verdict, _)| verdict.clone()).collect()
}
