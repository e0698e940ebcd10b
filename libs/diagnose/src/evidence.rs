//! The parts of a diagnosis that every method builds alike.

use std::collections::BTreeMap;

use crate::{Candidate, Diagnosis, Method, Stage, Step, StepKind, Trajectory, Upstream, role};

const QUOTATION_CHARS: usize = 240;

/// A trajectory, indexed so that a candidate takes constant time.
pub struct Evidence<'a> {
    trajectory: &'a Trajectory,
    upstream: Vec<Option<usize>>,
}

impl<'a> Evidence<'a> {
    pub fn new(trajectory: &'a Trajectory) -> Self {
        let mut latest = BTreeMap::new();
        let upstream = trajectory.steps.iter().enumerate().map(|(number, step)| {
            let handoff = latest.get(&role::key(&step.role)).copied();
            if !step.handoff_to.is_empty() {
                latest.insert(role::key(&step.handoff_to), number);
            }
            handoff
        });
        Self { trajectory, upstream: upstream.collect() }
    }

    /// The latest earlier handoff to the step's role.
    pub fn upstream(&self, step: usize) -> Option<usize> {
        *self.upstream.get(step)?
    }

    /// `None` if there is no such step. Without a quotation, the step's opening words are quoted.
    pub fn candidate(&self, step: usize, quotation: &str, reason: &str) -> Option<Candidate> {
        let steps = &self.trajectory.steps;
        let own = steps.get(step)?;
        Some(Candidate {
            step: step as u32,
            span_id: own.span_id.clone(),
            role: own.role.clone(),
            quotation: excerpt(if quotation.trim().is_empty() { &own.content } else { quotation }),
            reason: reason.into(),
            handoff: self.upstream(step).map(|number| Upstream {
                step: number as u32,
                span_id: steps[number].span_id.clone(),
                role: steps[number].role.clone(),
                quotation: excerpt(&steps[number].content),
            }),
        })
    }
}

/// The start of a text, unchanged, so that a search of the source finds it.
fn excerpt(text: &str) -> String {
    text.trim().chars().take(QUOTATION_CHARS).collect()
}

pub fn stage(name: &str, steps: impl IntoIterator<Item = usize>) -> Stage {
    Stage { name: name.into(), steps: steps.into_iter().map(|step| step as u32).collect() }
}

pub fn abstain(method: Method, why: &str) -> Diagnosis {
    Diagnosis { method: method.to_string(), abstention: why.into(), ..Diagnosis::default() }
}

pub fn said(role: &str, kind: StepKind, content: &str) -> Step {
    Step { role: role.into(), kind: kind.into(), content: content.into(), ..Step::default() }
}
