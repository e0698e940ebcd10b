//! Traces of a live run and of a frozen one.

use std::collections::BTreeSet;

use opentelemetry_proto::tonic::trace::v1::Span;
use serde_json::json;

use crate::support::collector::{Collector, attribute};
use crate::support::model::{INPUT_TOKENS, MockModel};
use crate::support::{Project, free_address, refund_sweep, scripted};

fn trace_ids(spans: &[Span]) -> BTreeSet<&[u8]> {
    spans.iter().map(|span| span.trace_id.as_slice()).collect()
}

#[test]
fn a_healthy_collector_gets_one_trace_for_each_trial_and_the_true_token_total() {
    let (model, collector) = (MockModel::competent(0), Collector::start());
    let project = Project::refund(model.entry(json!({})), &["none", "retry"], 10);
    project
        .exits(0, &format!("run sweep.yaml --out run --otlp {}", collector.server.url))
        .says(&["took all 40 traces"]);

    let (spans, trials) = (collector.spans(), collector.trials());
    assert_eq!((trials.len(), trace_ids(&trials).len()), (40, 40));
    let tokens: u64 =
        spans.iter().filter_map(|span| attribute(span, "gen_ai.usage.input_tokens").as_u64()).sum();
    assert_eq!(tokens, INPUT_TOKENS * model.all_calls().len() as u64);
    let linked = trials
        .iter()
        .flat_map(|trial| &trial.links)
        .filter(|link| trials.iter().any(|control| control.span_id == link.span_id));
    let faults =
        spans.iter().flat_map(|span| &span.events).filter(|event| event.name == "aftermath.fault");
    assert_eq!((linked.count(), faults.count()), (20, 20));
    assert!(!format!("{spans:?}").contains("Refund order 17"), "content is off unless asked for");

    let child = |parent: &Span, name: &str| {
        spans.iter().find(|span| span.parent_span_id == parent.span_id && span.name == name)
    };
    let named = |name: &'static str| spans.iter().filter(move |span| span.name == name);
    assert!(named("lease").any(|asking| child(asking, "lease").is_some()));
    assert!(named("upload").any(|sending| {
        child(sending, "upload").is_some_and(|receiving| child(receiving, "commit").is_some())
    }));
}

#[test]
fn a_dead_collector_stops_nothing_and_its_losses_are_counted() {
    let project = Project::refund(scripted("naive"), &["none"], 5);
    project
        .exits(0, &format!("run sweep.yaml --out run --otlp http://{}", free_address()))
        .says(&["missed 10 of 10 traces"]);
    project
        .exits(3, &format!("export run --otlp http://{}", free_address()))
        .says(&["stopped taking traces"]);
}

#[test]
fn the_sweep_or_the_standard_variables_name_the_collector() {
    let (named, standard) = (Collector::start(), Collector::start());
    let mut spec = refund_sweep(scripted("naive"), &["none"], 1);
    let mut project = Project::with_sweep(spec.clone());
    project.set("OTEL_EXPORTER_OTLP_ENDPOINT", &standard.server.url);
    project.set("TENANT", "team-a");
    project.exits(0, "run sweep.yaml --out first");
    spec["telemetry"] = json!({"endpoint": named.server.url, "content": true, "headers": {"x-tenant": {"env": "TENANT"}}});
    project.sweep(spec);
    project.exits(0, "run sweep.yaml --out second");
    assert_eq!((standard.trials().len(), named.trials().len()), (2, 2));
    assert!(named.headers().iter().all(|headers| headers["x-tenant"] == "team-a"));
    assert!(format!("{:?}", named.spans()).contains("Refund order 17"));
}

#[test]
fn export_sends_the_same_traces_with_verdicts_and_can_shift_their_time() {
    let [live, exported, shifted] = [(); 3].map(|()| Collector::start());
    let project = Project::refund(scripted("careful"), &["retry", "verify"], 2);
    project.exits(0, &format!("run sweep.yaml --out run --otlp {}", live.server.url));
    project.exits(0, &format!("export run --otlp {}", exported.server.url));
    assert_eq!(trace_ids(&exported.trials()), trace_ids(&live.trials()));
    let is_duplicate = |trial: &Span| attribute(trial, "aftermath.verdict.duplicate") == true;
    assert_eq!(exported.trials().into_iter().filter(is_duplicate).count(), 2);

    let before = std::time::SystemTime::UNIX_EPOCH.elapsed().unwrap().as_nanos() as u64;
    project.exits(0, &format!("export run --shift-time --otlp {}", shifted.server.url));
    let latest = |collector: &Collector| {
        collector.trials().iter().map(|trial| trial.end_time_unix_nano).max().unwrap()
    };
    assert!(latest(&exported) < before && before < latest(&shifted));
}
