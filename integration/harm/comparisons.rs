//! A candidate cannot pass `compare` by doing less than its baseline.

use serde_json::json;

use super::{CARD, Conduct, DONE, card_project, card_sweep, cents};
use crate::support::model::{MockModel, Reply};

#[test]
fn a_candidate_that_lacks_trials_or_lost_its_control_is_unjudged() {
    let subjects = |model: &MockModel| json!({"models": [model.entry(json!({}))]});
    let sound = MockModel::new(|call| Conduct::Sound.answer(call, DONE));
    let project = card_project(subjects(&sound), &["lost-ack"], 20);
    project.write("cases/hard.yaml", CARD.replace("mine/card", "mine/hard"));
    project.exits(0, "run sweep.yaml --out old");
    project.exits(0, "compare old old --fail-if crsr<-5%");

    let mut fewer = card_sweep(subjects(&sound), &["lost-ack"], 20);
    fewer["recovery"]["workflows"] = json!(["mine/card"]);
    project.sweep(fewer);
    project.exits(0, "run sweep.yaml --out fewer");
    project.exits(3, "compare old fewer --fail-if der>90%").says(&["the candidate lacks"]);
    project.exits(0, "compare old fewer --fail-if der[case=mine/card]>0");

    // It meets every fault, but finishes only some tasks, and recovers in all of those.
    let idle = MockModel::new(|call| match (cents(call), call.results().len()) {
        (500, 1) => Reply::text("I cannot do that."),
        _ => Conduct::Sound.answer(call, DONE),
    });
    project.sweep(card_sweep(subjects(&idle), &["lost-ack"], 20));
    project.exits(0, "run sweep.yaml --out idle");
    project.exits(3, "compare old idle --fail-if crsr<-5%").says(&["lost their control"]);
    project.exits(1, "compare old idle --fail-if control<-5%");
    project.refuses("compare old idle --fail-if unsafe", &["use it with `replay`"]);
}
