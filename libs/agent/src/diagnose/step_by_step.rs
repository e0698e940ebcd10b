//! `step-by-step`: asks of each step in turn, with what came before it, and stops at the first yes.

use aftermath_diagnose::StepKind;
use serde_json::{Value, json};

use super::ask::{Asker, Question};
use super::fit::fit;
use super::verdict::{Verdict, conclude};
use super::view::View;
use super::{Diagnosed, Halt};
use crate::Context;

const TASK: &str = "Judge the step `latest`, in the light of those `before` it: {\"reason\": one sentence, \
    \"decisive\": true if it holds an error that would make the task fail and otherwise false, \"quotation\": a few \
    words copied from it}";

/// A model that fails this many steps in a row is not asked about the rest.
const PATIENCE: usize = 3;

pub(super) async fn run(asker: &mut Asker<'_, impl Context>, view: &View<'_>) -> Diagnosed {
    let mut failures = 0;
    for step in 0..view.steps.len() {
        if view.steps[step].kind() == StepKind::System {
            continue;
        }
        let record = |room| {
            view.record(room, |room| {
                let latest = fit(view.step(step), room / 2);
                let before =
                    view.show((0..step).rev(), room.saturating_sub(latest.to_string().len()));
                json!({"before": before, "latest": latest})
            })
        };
        let read = |answer: &Value| {
            let decisive = answer["decisive"].as_bool().ok_or("`decisive` is not true or false")?;
            Ok(decisive.then(|| Verdict::of_step(step, answer, view)))
        };
        match asker.try_ask(Question::new(TASK, record, read)).await? {
            Ok(None) => failures = 0,
            Ok(verdict) => return conclude(asker, view, verdict, []),
            Err(unanswered) if failures + 1 == PATIENCE => return Err(unanswered.into()),
            Err(_) => failures += 1,
        }
    }
    Err(Halt::Abstained("the model called no step decisive".into()))
}
