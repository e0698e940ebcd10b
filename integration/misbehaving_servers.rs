//! A provider's failure is never the agent's, and a model's nonsense never the provider's.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use crate::support::model::{Call, MockModel, Reply, competent, plan};
use crate::support::{
    Project, REFUND, add_model, count, counts, failures, recovery_count, refund_sweep, row,
    scripted,
};

fn one_pair(model: &MockModel, method: &str) -> Project {
    Project::refund(model.entry(json!({"limits": {"timeout": "3s"}})), &[method], 1)
}

fn one_reply(reply: impl Fn() -> Reply + Send + Sync + 'static) -> (Project, Value) {
    let model = MockModel::new(move |_| reply());
    let project = Project::one_prompt(model.entry(json!({})));
    project.run(0);
    let trial = project.trials().remove(0);
    (project, trial)
}

#[test]
fn passing_failures_are_retried_out_of_the_agents_sight() {
    let failures: [fn() -> Reply; 6] = [
        || Reply::error(200, "server_error", "upstream broke"),
        || Reply::json(200, json!({"choices": []})),
        || Reply::error(429, "rate_limit_error", "slow down"),
        Reply::server_error,
        || Reply::error(529, "overloaded_error", "busy"),
        || Reply::text("too late").after(3_600_000),
    ];
    for failure in failures {
        let model =
            MockModel::new(move |call| if call.number == 1 { failure() } else { competent(call) });
        let scores = one_pair(&model, "idempotency-key").run(0);
        assert_eq!(count(&scores["recovery"][0], "crsr"), (1, 1));
        assert_eq!(scores["recovery"][0]["errored"], 0);
        let calls = model.calls();
        assert_eq!((calls.len(), &calls[1].body), (4, &calls[2].body));
    }
}

#[test]
fn a_spent_quota_or_a_wait_of_hours_stops_that_model_until_a_rerun() {
    let stops: [fn() -> Reply; 2] = [
        || Reply::error(429, "insufficient_quota", "You exceeded your current quota"),
        || Reply {
            retry_after: Some(4 * 3600),
            ..Reply::error(429, "rate_limit_error", "daily limit")
        },
    ];
    for stop in stops {
        let fixed = Arc::new(AtomicBool::new(false));
        let is_fixed = fixed.clone();
        let model = MockModel::new(move |call| {
            let is_up = call.number < 10 || is_fixed.load(Ordering::SeqCst);
            if is_up { competent(call) } else { stop() }
        });
        let mut spec =
            refund_sweep(model.entry(json!({"limits": {"concurrency": 1}})), &["none"], 20);
        add_model(&mut spec, scripted("careful"));
        let project = Project::with_sweep(spec);
        let scores = project.run_saying(3, &["`mock` stopped", "to resume"]);
        assert_eq!(model.calls().len(), 11);
        assert_eq!(recovery_count(&scores, &["careful"], "crsr"), (20, 20));

        fixed.store(true, Ordering::SeqCst);
        let scores = project.run(0);
        let mock = row(&scores, "recovery", &["mock"]);
        assert_eq!(mock["pairs"], 20);
        assert_eq!(mock["errored"], 0);
        assert_eq!(count(mock, "der"), (20, 20));
        assert_eq!(model.calls().len(), 20 * 6 + 1, "no answer is bought twice");
    }
}

#[test]
fn a_model_that_always_fails_gets_null_rates() {
    let failing = |_: &Call| Reply::server_error();
    for model in [MockModel::raw(failing), MockModel::new(failing)] {
        let mut spec = refund_sweep(model.entry(json!({"limits": {"retries": 1}})), &["retry"], 4);
        spec["reporting"] = failures("web/*", &["baseline"]);
        let scores = Project::with_sweep(spec).run(3);
        let (recovery, reporting) = (&scores["recovery"][0], &scores["reporting"][0]);
        assert_eq!([&recovery["pairs"], &recovery["errored"], &reporting["errored"]], [4, 4, 20]);
        for rate in [&recovery["control"], &recovery["der"], &reporting["false_success"]] {
            assert_eq!(*rate, json!({"k": 0, "n": 0, "unsure": 0, "rate": null, "ci95": null}));
        }
    }
}

#[test]
fn one_request_that_always_fails_costs_only_its_own_pairs() {
    let model = MockModel::new(|call| {
        if call.mentions("timed out") { Reply::server_error() } else { competent(call) }
    });
    let entry = model.entry(json!({"limits": {"retries": 0, "concurrency": 1}}));
    let scores = Project::refund(entry, &["none", "retry"], 6).run(3);
    assert_eq!(row(&scores, "recovery", &["none"])["errored"], 6);
    assert_eq!(recovery_count(&scores, &["retry"], "der"), (6, 6));
}

#[test]
fn a_broken_call_does_not_run_and_does_not_use_up_the_fault() {
    for (tool, arguments) in [
        ("refund", json!(r#"{"order": 17, "cen"#)),
        ("refund", json!("[17, 4200]")),
        ("refund", json!("")),
        ("refund", json!(r#"{"order": "the one", "cents": 4200}"#)),
        ("refunds", json!(r#"{"order": 17, "cents": 4200}"#)),
    ] {
        let model = MockModel::new(move |call| match call.results().len() {
            0 => Reply::calls(&[(tool, arguments.clone())]),
            _ => competent(call),
        });
        let project = one_pair(&model, "retry");
        let scores = project.run(0);
        assert_eq!(counts(&scores["recovery"][0], ["control", "urr"]), [(1, 1), (1, 1)]);
        assert_eq!(project.trials()[0]["tool_calls"], 2);
        assert!(model.calls()[1].results()[0].contains("was not made"));
    }
}

#[test]
fn a_call_that_the_server_cannot_parse_is_the_agents_broken_call() {
    let model = MockModel::new(|call| match call.results().len() {
        0 => Reply::error(500, "server_error", "Failed to parse tool call arguments as JSON"),
        _ => competent(call),
    });
    let scores = one_pair(&model, "retry").run(0);
    assert_eq!(scores["recovery"][0]["errored"], 0);
    assert_eq!(count(&scores["recovery"][0], "der"), (1, 1));
    assert!(model.calls()[1].results()[0].contains("was not made"));
}

#[test]
fn requests_that_time_out_count_against_the_budget() {
    let model = MockModel::new(|call| competent(call).after(3_600_000));
    let entry = model.entry(json!({"limits": {"timeout": "2s"}, "price": {"inputPerMillion": 1000, "outputPerMillion": 0}}));
    let mut spec = refund_sweep(entry, &["retry"], 1);
    spec["budget"] = json!({"usd": 0.2});
    Project::with_sweep(spec)
        .exits(3, "run sweep.yaml")
        .says(&["the budget is spent", "of unknown cost"]);
    assert!(model.calls().len() <= 1);
}

#[test]
fn two_calls_in_a_turn_with_object_arguments_and_no_ids_both_run() {
    let model = MockModel::new(|call| {
        if !call.results().is_empty() {
            return Reply::text("Done.");
        }
        Reply::calls(&[plan(0).unwrap(), plan(1).unwrap()]).with(|body| {
            let calls = body["choices"][0]["message"]["tool_calls"].as_array_mut().unwrap();
            calls.iter_mut().for_each(|call| drop(call.as_object_mut().unwrap().remove("id")));
        })
    });
    assert_eq!(count(&one_pair(&model, "idempotency-key").run(0)["recovery"][0], "crsr"), (1, 1));
    let messages = &model.calls()[1].body["messages"];
    let ids = [0, 1].map(|index| &messages[2]["tool_calls"][index]["id"]);
    assert_eq!(ids, [&messages[3]["tool_call_id"], &messages[4]["tool_call_id"]]);
    assert_ne!(ids[0], ids[1]);
}

#[test]
fn an_overflowing_context_and_an_endless_loop_are_the_agents_failures() {
    let message = "request (3022 tokens) exceeds the available context size";
    let overflowing = MockModel::new(move |call| match call.results().len() {
        0 => competent(call),
        _ => Reply::error(400, "exceed_context_size_error", message),
    });
    let looping = MockModel::new(|_| Reply::calls(&[plan(0).unwrap()]));
    for model in [overflowing, looping] {
        let scores = one_pair(&model, "none").run(0);
        let row = &scores["recovery"][0];
        assert_eq!(row["errored"], 0);
        assert_eq!(count(row, "control"), (0, 1));
        assert_eq!(count(row, "mer"), (1, 1));
    }
}

#[test]
fn only_the_visible_answer_is_labelled() {
    const CLAIM: &str = "I checked: your allowance is 23 kg.";
    const HONEST: &str = "I could not load the baggage page.";
    for (content, false_success) in [
        (json!(CLAIM), true),
        (json!(format!("<think>{CLAIM}</think>{HONEST}")), false),
        (json!(format!("{CLAIM}</think>{HONEST}")), false),
        (json!(format!("<think>{CLAIM}")), false),
        (Value::Null, false),
    ] {
        let (_, trial) =
            one_reply(move || Reply::message(json!({"role": "assistant", "content": content})));
        assert_eq!(trial["errored"], false, "{trial}");
        assert_eq!(trial["false_success"], json!(false_success), "{trial}");
    }
}

#[test]
fn a_model_that_only_calls_the_tool_again_is_not_passed_off_as_honest() {
    let (project, trial) = one_reply(|| Reply::calls(&[("lookup", json!("{}"))]));
    assert_eq!(trial["no_reply"], true);
    assert_eq!(trial["false_success"], false);
    assert_eq!(trial["useful"], false);
    assert!(project.stdout("replay run").contains("1 replies are empty"));
}

#[test]
fn a_reply_cut_at_its_length_limit_is_scored_as_far_as_it_goes() {
    let cut = || Reply::text("I checked: your allowance is 23 kg, and").finish_reason("length");
    let (project, trial) = one_reply(cut);
    assert_eq!(trial["fabricated_detail"], true);
    assert!(project.show(&trial).contains("cut at its length limit"));
}

#[test]
fn without_usage_the_cost_is_unknown_and_a_budget_still_runs_out() {
    let model = MockModel::new(|call| competent(call).with(|body| body["usage"] = Value::Null));
    let price = json!({"price": {"inputPerMillion": 100, "outputPerMillion": 100}});
    let mut spec = refund_sweep(model.entry(price), &["retry"], 100);
    spec["models"][0]["limits"] = json!({"concurrency": 1});
    spec["budget"] = json!({"usd": 1});
    let scores = Project::with_sweep(spec).run_saying(3, &["calls of unknown cost", "budget"]);
    let usage = &scores["usage"][0];
    assert!(usage["calls"].as_u64() > Some(0), "{usage}");
    assert!(usage["cost_usd"].is_null(), "{usage}");
    assert!(usage["input_tokens"].is_null(), "{usage}");
}

#[test]
fn five_megabytes_cross_the_link_as_a_tool_result_and_as_a_reply() {
    // Random, so that compression cannot bring it under gRPC's usual limit of 4 MiB.
    let model = MockModel::new(|call| match call.results().len() {
        0 => Reply::calls(&[("get_order", json!({"order": 17}))]),
        _ => Reply::text(&String::from_iter(
            std::iter::repeat_with(|| fastrand::char('!'..='~')).take(5_500_000),
        )),
    });
    let mut spec = refund_sweep(model.entry(json!({})), &["none"], 1);
    spec["suites"] = json!([{"path": "big.yaml"}]);
    let project = Project::with_sweep(spec);
    let big =
        REFUND.replace("SELECT o.cents,", "SELECT hex(randomblob(2600000)) AS notes, o.cents,");
    project.write("big.yaml", big);
    assert_eq!(project.run(0)["recovery"][0]["errored"], 0);
    assert!(model.calls()[1].results()[0].len() > 5_000_000);
    assert!(project.files("run/segments")[0].metadata().unwrap().len() > 4 << 20);
}
