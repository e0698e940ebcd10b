//! A coordinator and its workers as separate processes.

use aftermath_proto::DescribeRequest;
use aftermath_proto::grpc::coordinator_service_client::CoordinatorServiceClient;
use serde_json::{Value, json};

use crate::crashes::{CONCURRENCY, assert_undisturbed, sweep};
use crate::support::model::{MockModel, competent};
use crate::support::{Process, Project, failures, free_address, get, refund_sweep, wait_for};

struct Farm {
    project: Project,
    address: std::net::SocketAddr,
}

impl Farm {
    fn new(spec: Value) -> Self {
        Self { project: Project::with_sweep(spec), address: free_address() }
    }

    fn coordinator(&self, flags: &str) -> Process {
        let coordinator = self.project.start(&format!(
            "serve coordinator sweep.yaml --out run --listen {} {flags}",
            self.address
        ));
        coordinator.logged("Listening on ");
        coordinator
    }

    fn worker(&self, journal: &str) -> Process {
        self.project.start(&format!(
            "serve worker --coordinator http://{} --journal {journal}",
            self.address
        ))
    }
}

#[test]
fn workers_and_the_coordinator_are_killed_and_restarted() {
    let model = MockModel::competent(30);
    let farm = Farm::new(sweep(&model));
    let mut workers = [farm.worker("a"), farm.worker("b")];
    let mut coordinator = farm.coordinator("");
    for (round, calls) in [20, 60, 100, 140].into_iter().enumerate() {
        model.wait_for_calls(calls);
        if round % 2 == 0 {
            workers[0].signal("KILL");
            workers[0] = farm.worker("a");
        } else {
            drop(coordinator);
            coordinator = farm.coordinator("");
        }
    }
    assert!(coordinator.exits(0).stdout.contains("Recovery:"));
    workers.into_iter().for_each(|worker| drop(worker.exits(0)));
    assert_undisturbed(&farm.project, &model, 2 * CONCURRENCY);
    assert_eq!(
        [farm.project.files("a"), farm.project.files("b")].concat(),
        Vec::<std::path::PathBuf>::new()
    );
}

#[test]
fn a_worker_stalled_past_its_lease_does_not_count_twice() {
    let model = MockModel::competent(30);
    let farm = Farm::new(sweep(&model));
    let coordinator = farm.coordinator("--lease 2s");
    let stalled = farm.worker("a");
    model.wait_for_calls(10);
    stalled.signal("STOP");
    let lost = model.calls().len();
    let other = farm.worker("b");
    coordinator.logged("warning: worker ");
    model.wait_for_calls(lost + 30);
    stalled.signal("CONT");
    for process in [coordinator, other, stalled] {
        process.exits(0);
    }
    assert_undisturbed(&farm.project, &model, lost + 5 * CONCURRENCY);
}

#[test]
fn on_sigterm_a_worker_uploads_and_gives_back_its_lease() {
    let model = MockModel::competent(20);
    let farm = Farm::new(sweep(&model));
    let coordinator = farm.coordinator("--lease 1h");
    let first = farm.worker("a");
    model.wait_for_calls(60);
    first.signal("TERM");
    first.exits(3);
    assert!(farm.project.replay("")["done"].as_u64() > Some(0));
    let lost = model.calls().len();
    farm.worker("b").exits(0);
    coordinator.exits(0);
    assert_undisturbed(&farm.project, &model, lost);
}

#[test]
fn a_second_coordinator_fences_the_first() {
    let model = MockModel::competent(0);
    let farm = Farm::new(sweep(&model));
    let first = farm.coordinator("");
    let _second = farm.project.start("serve coordinator sweep.yaml --out run --listen 127.0.0.1:0");
    _second.logged("Listening on ");
    let _worker = farm.worker("a");
    first.exits(3).says(&["another coordinator has taken over"]);
    assert_eq!(farm.project.replay("")["done"], 0);
}

#[test]
fn a_group_that_ends_three_workers_is_set_aside() {
    // The test kills whichever worker sends this case's prompt.
    let is_deadly = |body: &Value| body.to_string().contains("Norvale Air");
    let model = MockModel::new(move |call| {
        competent(call).after(if is_deadly(&call.body) { 3_600_000 } else { 0 })
    });
    let farm = Farm::new(
        json!({"models": [model.entry(json!({}))], "reporting": failures("web/{baggage-allowance,c*}", &["baseline"])}),
    );
    let coordinator = farm.coordinator("--lease 1s");
    for deaths in 1..=3 {
        let _worker = farm.worker(&format!("disk-{deaths}"));
        wait_for("the deadly call", || {
            (model.calls().iter().filter(|call| is_deadly(&call.body)).count() == deaths)
                .then_some(())
        });
    }
    let _survivor = farm.worker("last");
    coordinator.exits(3).says(&["three workers ended"]);
    let errored: Vec<Value> = farm
        .project
        .trials()
        .into_iter()
        .filter(|trial| trial["errored"] == true)
        .map(|trial| trial["case"].clone())
        .collect();
    assert_eq!(errored, [json!("web/baggage-allowance")]);
    assert!(farm.project.trials().len() > 1);
}

#[test]
fn a_worker_needs_the_token_and_leave_to_read_a_key() {
    let model = MockModel::competent(0);
    let mut farm =
        Farm::new(refund_sweep(model.entry(json!({"apiKey": {"env": "KEY"}})), &["none"], 1));
    farm.project
        .exits(2, "serve coordinator sweep.yaml --out run --listen 0.0.0.0:0")
        .says(&["not a loopback address"]);
    farm.project.set("AFTERMATH_TOKEN", "right");
    let coordinator = farm.coordinator("--outcome-file outcome.json");
    for (token, complaint) in
        [("", "has none"), ("wrong", "token is wrong"), ("right", "--allow-env KEY")]
    {
        farm.project.set("AFTERMATH_TOKEN", token);
        farm.project.set("KEY", "secret-for-the-mock");
        farm.worker("a").exits(2).says(&[complaint]);
    }
    assert!(model.all_calls().is_empty());
    let log = farm.worker("a --allow-env KEY --log-format json").exits(0).stderr;
    assert_eq!(
        serde_json::from_str::<Value>(log.lines().last().unwrap()).unwrap()["message"],
        "The sweep is over."
    );
    coordinator.exits(0);
    let outcome: Value =
        serde_json::from_slice(&std::fs::read(farm.project.path("outcome.json")).unwrap()).unwrap();
    assert_eq!(
        (&outcome["conclusion"], &outcome["headlines"][0]["der"]),
        (&json!("Complete"), &json!(1.0))
    );
}

#[test]
fn a_worker_of_another_protocol_is_refused() {
    let farm = Farm::new(sweep(&MockModel::competent(0)));
    let _coordinator = farm.coordinator("");
    let refusal = tokio::runtime::Runtime::new().unwrap().block_on(async {
        let mut client =
            CoordinatorServiceClient::connect(format!("http://{}", farm.address)).await.unwrap();
        client.describe(DescribeRequest { protocol: 99 }).await.unwrap_err()
    });
    assert!(refusal.message().contains("protocol 99"), "{refusal}");
}

#[test]
fn metrics_show_the_queue_leases_calls_and_spend() {
    let model =
        MockModel::new(|call| competent(call).after(if call.number < 4 { 0 } else { 3_600_000 }));
    let entry = model.entry(json!({"limits": {"concurrency": 1}, "price": {"inputPerMillion": 5000, "outputPerMillion": 0}}));
    let farm = Farm::new(refund_sweep(entry, &["none"], 10));
    let coordinator = farm.coordinator("--metrics-listen 127.0.0.1:0");
    let _worker = farm.worker("a");
    model.wait_for_calls(5);
    let metrics = get(&coordinator.logged("Metrics at "));
    for line in [
        "queue_units 10",
        "leased_groups 1",
        "model_calls_total 5",
        "model_retries_total 0",
        "spend_usd_total 2.5",
        "requests_in_flight{model=\"mock\"} 1",
    ] {
        assert!(metrics.contains(&format!("\naftermath_{line}\n")), "no `{line}` in:\n{metrics}");
    }
}
