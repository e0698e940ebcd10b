//! `all-at-once`: one question about the whole trajectory.

use super::Diagnosed;
use super::ask::{Asker, Question};
use super::verdict::{FIELDS, Verdict, conclude};
use super::view::{View, numbers};
use crate::Context;

pub(super) async fn run(asker: &mut Asker<'_, impl Context>, view: &View<'_>) -> Diagnosed {
    let task = format!("Read the steps and name the root cause: {{{FIELDS}}}");
    let question =
        Question::new(&task, |room| view.whole(room), |answer| Verdict::read(answer, view));
    let verdict = asker.try_ask(question).await?;
    asker.survive("shown", numbers(&view.whole(asker.room)["steps"]));
    conclude(asker, view, verdict?, [])
}
