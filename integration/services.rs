//! A coordinator and its workers as separate processes.

use aftermath_proto::DescribeRequest;
use aftermath_proto::grpc::coordinator_service_client::CoordinatorServiceClient;
use serde_json::{Value, json};

use crate::support::model::{MockModel, competent};
use crate::support::{Farm, get, refund_sweep};
use crate::survival::sweep;

#[test]
fn a_second_coordinator_fences_the_first() {
    let model = MockModel::competent(0);
    let farm = Farm::new(sweep(&model, 1));
    let first = farm.coordinator("");
    let _second = farm.project.start("serve coordinator sweep.yaml --out run --listen 127.0.0.1:0");
    _second.logged("Listening on ");
    let _worker = farm.worker("a");
    first.exits(3).says(&["another coordinator has taken over"]);
    assert_eq!(farm.project.replay("")["done"], 0);
}

#[test]
fn a_worker_needs_the_token_and_leave_to_read_a_key() {
    let model = MockModel::competent(0);
    let mut farm =
        Farm::new(refund_sweep(model.entry(json!({"apiKey": {"env": "KEY"}})), &["none"], 1));
    let exposed = "serve coordinator sweep.yaml --out run --listen 0.0.0.0:0";
    farm.project.refuses(exposed, &["not a loopback address"]);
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
    let last: Value = log.lines().last().unwrap().parse().unwrap();
    assert_eq!(last["message"], "The sweep is over.");
    coordinator.exits(0);
    let outcome = farm.project.read_json("outcome.json");
    assert_eq!(outcome["conclusion"], "Complete");
    assert_eq!(outcome["headlines"][0]["der"], json!(1.0));
}

#[test]
fn a_worker_of_another_protocol_is_refused() {
    let farm = Farm::new(sweep(&MockModel::competent(0), 1));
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
