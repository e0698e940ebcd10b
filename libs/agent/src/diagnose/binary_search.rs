//! `binary-search`: asks which half holds the root cause, until one step is left.

use serde_json::{Value, json};

use super::Diagnosed;
use super::ask::{Asker, Question};
use super::verdict::{Verdict, conclude};
use super::view::{View, from_both_ends};
use crate::Context;

const TASK: &str = "The root cause is in one of two runs of steps, `first` and `second`. Say which: {\"reason\": one \
    sentence, \"half\": \"first\" or \"second\"}";

pub(super) async fn run(asker: &mut Asker<'_, impl Context>, view: &View<'_>) -> Diagnosed {
    let (mut left, mut last_answer) = (0..view.steps.len(), Value::Null);
    while left.len() > 1 {
        let middle = left.start + left.len().div_ceil(2);
        let (first, second) = (left.start..middle, middle..left.end);
        let record = |room| {
            view.record(room, |room| {
                let [first, second] =
                    [&first, &second].map(|half| view.show(from_both_ends(half.clone()), room / 2));
                json!({"first": first, "second": second})
            })
        };
        let read = |answer: &Value| match answer["half"].as_str().map(str::to_lowercase).as_deref()
        {
            Some("first") => Ok((first.clone(), answer.clone())),
            Some("second") => Ok((second.clone(), answer.clone())),
            _ => Err("`half` is not \"first\" or \"second\"".into()),
        };
        (left, last_answer) = asker.ask(Question::new(TASK, record, read)).await?;
        asker.survive(&format!("halving {}", asker.stages.len() + 1), left.clone());
    }
    conclude(asker, view, Some(Verdict::of_step(left.start, &last_answer, view)), [])
}
