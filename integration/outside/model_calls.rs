//! An outside agent's model calls, through the farm.

use serde_json::{Value, json};

use super::{agent, assert_nowhere, lost_ack, project};
use crate::support::model::{MockModel, Reply, competent};
use crate::support::{count, recovery_count, row};

const KEY: &str = "sk-real-7c1e9d20ab";

fn spec(models: Value, seeds: u32) -> Value {
    let names = Vec::from_iter(models.as_array().unwrap().iter().map(|model| &model["name"]));
    let bot = agent(json!({"params": {"mode": "with_model"}, "models": names}));
    json!({"models": models, "agents": [bot], "recovery": lost_ack(json!({"seeds": seeds}))})
}

#[test]
fn an_agent_is_swept_over_models_within_their_limits_and_never_sees_the_key() {
    let (eager, idle) = (MockModel::competent(20), MockModel::new(|_| Reply::text("No.")));
    let fields = json!({"name": "eager", "apiKey": {"env": "REAL_KEY"}, "params": {"temperature": 0}, "limits": {"concurrency": 1}});
    let mut project =
        project(spec(json!([eager.entry(fields), idle.entry(json!({"name": "idle"}))]), 2));
    project.set("REAL_KEY", KEY);
    let scores = project.run(0);
    assert_eq!(scores["recovery"].as_array().unwrap().len(), 2, "the models do not run alone");
    assert_eq!(recovery_count(&scores, &["bot/eager"], "der"), (2, 2));
    assert_eq!(recovery_count(&scores, &["bot/idle"], "control"), (0, 2));

    let calls = eager.calls();
    assert_eq!((calls.len(), eager.most_in_flight()), (2 * (3 + 4), 1));
    let recorded = project.trials().into_iter().filter(|trial| trial["model"] == "bot/eager");
    assert_eq!(recorded.map(|trial| trial["model_calls"].as_u64().unwrap()).sum::<u64>(), 14);
    assert_eq!(calls[0].headers["authorization"], format!("Bearer {KEY}"));
    let sent = ["model", "temperature", "seed", "stream"].map(|name| calls[0].body[name].clone());
    assert_eq!(sent, [json!("mock-1"), json!(0), json!(7), Value::Null]);
    // The agent prints its whole environment, and that is recorded.
    assert_nowhere(&project, KEY);
}

#[test]
fn the_budget_stops_an_agent_without_scoring_it_as_failed() {
    let model = MockModel::competent(0);
    let price = json!({"price": {"inputPerMillion": 10_000, "outputPerMillion": 0}});
    let mut spec = spec(json!([model.entry(price)]), 1);
    // A dollar a call: the first check, and two of the control's three.
    spec["budget"] = json!({"usd": 3});
    let project = project(spec.clone());
    project.exits(3, "run sweep.yaml --out run").says(&["budget"]);
    assert_eq!(model.calls().len(), 2);
    let [stopped] = &project.attempts("run")[..] else { panic!("not one attempt") };
    assert!(stopped.trials.iter().all(|trial| trial.error().is_some()));
    assert_eq!(super::errored::effects(&stopped.trials[0]), ["refund/17", "close/17"]);
    spec["budget"] = json!({"usd": 100});
    project.sweep(spec);
    assert_eq!(recovery_count(&project.run(0), &["bot"], "control"), (1, 1));
    assert_eq!(
        model.calls().len(),
        2 + 7,
        "an outside agent is never driven from recorded answers"
    );
}

#[test]
fn a_providers_failures_and_delays_are_not_the_agents() {
    let flaky = MockModel::new(|call| match call.number {
        0 => Reply { retry_after: Some(11), ..Reply::error(429, "rate_limit", "slow down") },
        _ => competent(call),
    });
    let broken = MockModel::new(|_| Reply::server_error());
    let models = json!([
        flaky.entry(json!({"name": "flaky"})),
        broken.entry(json!({"name": "broken", "limits": {"retries": 0}}))
    ]);
    let mut spec = spec(models, 1);
    spec["agents"][0]["timeout"] = json!("10s");
    let scores = project(spec).run(3);
    assert_eq!(recovery_count(&scores, &["bot/flaky"], "control"), (1, 1));
    let broken = row(&scores, "recovery", &["bot/broken"]);
    assert_eq!((&broken["errored"], count(broken, "agent_failed")), (&json!(1), (0, 0)));
}
