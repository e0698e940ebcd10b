//! Reads the parts of a model's answer, and makes a diagnosis of its last one.

use std::collections::BTreeSet;
use std::ops::Range;

use aftermath_diagnose::Diagnosis;
use aftermath_spec::json::items;
use serde_json::Value;

use super::ask::Asker;
use super::fit::clip;
use super::view::View;
use super::{Diagnosed, Halt};
use crate::Context;

/// The fields of a verdict, for a prompt.
pub(super) const FIELDS: &str = "\"reason\": one sentence, \"step\": the root cause's number or -1 if you cannot tell, \
    \"role\": the one of `roles` that is responsible, \"quotation\": a few words copied from that step";

const MAX_CANDIDATES: usize = 5;
const MAX_REASON_BYTES: usize = 600;

#[derive(Clone)]
pub(super) struct Verdict {
    pub step: usize,
    pub role: String,
    pub quotation: String,
    pub reason: String,
}

impl Verdict {
    /// `None` if the model abstains.
    pub fn read(answer: &Value, view: &View) -> Result<Option<Self>, String> {
        if number(&answer["step"]) == Some(-1) {
            return Ok(None);
        }
        let step = step(&answer["step"], "step", 0..view.steps.len())?;
        let role = view.role(answer["role"].as_str().unwrap_or_default());
        Ok(Some(Self {
            role: role.ok_or("`role` is not one of `roles`")?.into(),
            ..Self::of_step(step, answer, view)
        }))
    }

    /// The step's own role is held responsible.
    pub fn of_step(step: usize, answer: &Value, view: &View) -> Self {
        Self {
            step,
            role: view.steps[step].role.clone(),
            quotation: text(&answer["quotation"]),
            reason: text(&answer["reason"]),
        }
    }
}

/// `others` are the runners-up, the likeliest first, each with its reason.
pub(super) fn conclude(
    asker: &mut Asker<impl Context>,
    view: &View,
    verdict: Option<Verdict>,
    others: impl IntoIterator<Item = (usize, String)>,
) -> Diagnosed {
    let root = verdict.ok_or(Halt::Abstained("the model could not tell".into()))?;
    asker.survive("decision", [root.step]);
    // A quotation is evidence only if a search of the trace finds it.
    let is_real = view.steps[root.step].content.contains(&root.quotation);
    let quotation = if is_real { &root.quotation[..] } else { "" };
    let mut seen = BTreeSet::from([root.step]);
    let others = others.into_iter().filter(|(step, _)| seen.insert(*step));
    let others = others.filter_map(|(step, reason)| view.evidence.candidate(step, "", &reason));
    let first = view.evidence.candidate(root.step, quotation, &root.reason);
    Ok(Diagnosis {
        candidates: first.into_iter().chain(others).take(MAX_CANDIDATES).collect(),
        root_step: Some(root.step as u32),
        responsible_role: root.role,
        reason: root.reason,
        ..Diagnosis::default()
    })
}

pub(super) fn step(value: &Value, field: &str, within: Range<usize>) -> Result<usize, String> {
    let step = number(value).and_then(|number| usize::try_from(number).ok());
    step.filter(|step| within.contains(step)).ok_or_else(|| {
        format!("`{field}` takes only step numbers from {} to {}", within.start, within.end - 1)
    })
}

/// A missing list is empty, and a bare number is a list of one.
pub(super) fn steps(
    value: &Value,
    field: &str,
    within: Range<usize>,
) -> Result<Vec<usize>, String> {
    items(value).iter().map(|item| step(item, field, within.clone())).collect()
}

pub(super) fn text(value: &Value) -> String {
    clip(value.as_str().unwrap_or_default().trim(), MAX_REASON_BYTES)
}

fn number(value: &Value) -> Option<i64> {
    value.as_i64().or_else(|| value.as_str()?.trim().parse().ok())
}
