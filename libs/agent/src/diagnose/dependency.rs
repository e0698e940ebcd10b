//! `dependency`: finds where the failure shows, and walks back along what each step drew on, in the manner of FALAT.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Diagnosed;
use super::ask::{Asker, Question};
use super::fit::fit;
use super::verdict::{self, FIELDS, Verdict, conclude};
use super::view::{View, distinct, identifiers};
use crate::Context;

const SYMPTOM: &str = "Find the latest step in which the wrong result or action plainly shows: {\"reason\": one \
    sentence, \"symptom\": its number}";
const HOP: &str = "The step `suspect` is wrong. It drew on the steps in `sources`. Did it inherit the error from one \
    of them, or bring it in? {\"reason\": one sentence, \"origin\": that source's number, or the suspect's own}";

const MAX_HOPS: usize = 20;
const MAX_SOURCES: usize = 12;

pub(super) async fn run(asker: &mut Asker<'_, impl Context>, view: &View<'_>) -> Diagnosed {
    let count = view.steps.len();
    let ending =
        |room| view.record(room, |room| json!({"steps": view.show((0..count).rev(), room)}));
    let read = |answer: &Value| {
        let step = verdict::step(&answer["symptom"], "symptom", 0..count)?;
        Ok((step, verdict::text(&answer["reason"])))
    };
    let mut path = vec![asker.ask(Question::new(SYMPTOM, ending, read)).await?];
    let (mut suspect, mut examined) = (path[0].0, vec![path[0].0]);
    let mentions = mentions(view);
    for _ in 0..MAX_HOPS {
        let sources = sources(view, &mentions, suspect);
        if sources.is_empty() {
            break;
        }
        examined.extend(&sources);
        // An unusable answer only ends the walk: the steps so far can still be judged.
        match asker.try_ask(hop(view, suspect, &sources)).await? {
            Ok((origin, reason)) if origin != suspect => {
                suspect = origin;
                path.push((origin, reason));
            }
            _ => break,
        }
    }
    path.reverse();
    let chain = || path.iter().map(|(step, _)| *step);
    asker.survive("sources", examined);
    asker.survive("chain", chain());

    let task = format!(
        "The error passed along the steps in `chain`. Name the one whose correction would have saved the task: {{{FIELDS}}}"
    );
    let record = |room| view.record(room, |room| json!({"chain": view.show(chain(), room)}));
    let verdict =
        asker.ask(Question::new(&task, record, |answer| Verdict::read(answer, view))).await?;
    conclude(asker, view, verdict, path)
}

fn hop<'a>(view: &'a View, suspect: usize, sources: &'a [usize]) -> Question<'a, (usize, String)> {
    let record = move |room| {
        view.record(room, |room| {
            let sources = view.show(sources.iter().copied(), room / 3 * 2);
            json!({"sources": sources, "suspect": fit(view.step(suspect), room / 3)})
        })
    };
    Question::new(HOP, record, move |answer| {
        let origin = verdict::step(&answer["origin"], "origin", 0..suspect + 1).ok();
        let origin = origin.filter(|origin| *origin == suspect || sources.contains(origin));
        let origin = origin.ok_or("`origin` is neither the suspect nor a source")?;
        Ok((origin, verdict::text(&answer["reason"])))
    })
}

/// The steps that hold each identifier, in order.
fn mentions<'a>(view: &View<'a>) -> BTreeMap<&'a str, Vec<usize>> {
    let mut mentions: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (number, step) in view.steps.iter().enumerate() {
        for word in identifiers(&step.content) {
            mentions.entry(word).or_default().push(number);
        }
    }
    mentions
}

/// Its handoff, the step before it, and where its values first and last came from, the rarest value first.
fn sources(view: &View, mentions: &BTreeMap<&str, Vec<usize>>, step: usize) -> Vec<usize> {
    let mut values: Vec<&[usize]> = identifiers(&view.steps[step].content)
        .into_iter()
        .filter_map(|word| mentions.get(word))
        .map(|steps| &steps[..steps.partition_point(|own| *own < step)])
        .collect();
    values.sort_by_key(|steps| steps.len());
    let origins = values.iter().flat_map(|steps| [steps.first().copied(), steps.last().copied()]);
    let all = [view.evidence.upstream(step), step.checked_sub(1)].into_iter().chain(origins);
    distinct(all.flatten()).take(MAX_SOURCES).collect()
}
