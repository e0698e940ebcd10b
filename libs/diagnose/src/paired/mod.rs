//! `paired`: sets a failed fault trial against its control, which passed, and names the step that did the damage.
//!
//! Damage is a difference in what was committed. So an error that was repaired, or that changed nothing, is none.

mod excess;
mod instruction;
mod missing;

use aftermath_proto::Attempt;
use strum::Display;

use crate::history::{Call, History, METHOD};
use crate::{Diagnosis, Evidence, Method, Trajectory, abstain, stage};

const MAX_CANDIDATES: usize = 5;

struct Pair<'a> {
    control: History<'a>,
    trial: History<'a>,
}

struct Divergence {
    grade: Grade,
    step: usize,
    part: Part,
    role: String,
    reason: String,
    category: &'static str,
}

/// The earliest finding of the highest grade is the root.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Grade {
    /// Enough by itself to fail the trial.
    Damage,
    /// It may be harmless, or follow from something else.
    Likely,
    /// Two good runs often differ so.
    Doubtful,
}

#[derive(Clone, Copy, Display)]
#[strum(serialize_all = "lowercase")]
enum Part {
    Model,
    Method,
    Code,
    Tool,
}

/// `None` unless the trial at `position` is a fault trial. The answer means something only if its control passed.
pub fn paired(attempt: &Attempt, position: usize) -> Option<Diagnosis> {
    let trial = attempt.trials.get(position).filter(|trial| !trial.boundary.is_empty())?;
    let pair = Pair { control: History::of(attempt.trials.first()?), trial: History::of(trial) };
    let mut findings = pair.excess();
    findings.extend(pair.missing());
    findings.sort_by_key(|finding| (finding.grade, finding.step));
    let mut seen = std::collections::BTreeSet::new();
    findings.retain(|finding| seen.insert(finding.step));
    let Some(root) = findings.first() else {
        return Some(abstain(Method::Paired, "it committed just what its control did"));
    };
    let trajectory = Trajectory { steps: pair.trial.steps, ..Trajectory::default() };
    let evidence = Evidence::new(&trajectory);
    let candidate = |finding: &Divergence| evidence.candidate(finding.step, "", &finding.reason);
    Some(Diagnosis {
        method: Method::Paired.to_string(),
        candidates: findings.iter().take(MAX_CANDIDATES).filter_map(candidate).collect(),
        root_step: Some(root.step as u32),
        responsible_role: root.role.clone(),
        reason: root.reason.clone(),
        category: root.category.into(),
        responsible_part: root.part.to_string(),
        stages: vec![stage("differences", seen)],
        ..Diagnosis::default()
    })
}

impl Divergence {
    /// The first category that it is given stands.
    fn called(self, category: &'static str) -> Self {
        if self.category.is_empty() { Self { category, ..self } } else { self }
    }
}

impl<'a> Pair<'a> {
    /// The fault trial's calls.
    fn calls(&self) -> impl Iterator<Item = &Call<'a>> {
        self.trial.calls.iter()
    }

    /// Blames whoever took the step.
    fn at(&self, grade: Grade, step: usize, part: Part, reason: String) -> Divergence {
        let role = self.trial.steps.get(step).map(|step| step.role.clone()).unwrap_or_default();
        let role = if matches!(part, Part::Method) { METHOD.into() } else { role };
        Divergence { grade, step, part, role, reason, category: "" }
    }

    /// Blames a call on the recovery method, on the instruction that asked for it, or on the role that made it.
    /// `right` is the control's call that it should have been.
    fn blame(&self, grade: Grade, call: &Call, right: Option<&Call>, what: &str) -> Divergence {
        if call.made.by_method {
            let reason = format!("The recovery method made this call by itself, and it {what}.");
            return self.at(grade, call.step, Part::Method, reason);
        }
        if call.by_code {
            let reason =
                format!("The agent's code made this call without asking its model, and it {what}.");
            return self.at(grade, call.step, Part::Code, reason);
        }
        match call.instruction {
            Some(step) if instruction::asks_for(&self.trial.steps[step].content, call, right) => {
                let reason = format!(
                    "This instruction was followed at step {}, by a call that {what}.",
                    call.step
                );
                self.at(grade, step, Part::Model, reason)
            }
            Some(step) => {
                let reason = format!("This call {what}. Step {step} did not ask for that.");
                self.at(grade, call.step, Part::Model, reason)
            }
            None => self.at(grade, call.step, Part::Model, format!("This call {what}.")),
        }
    }
}

#[cfg(test)]
mod tests;
