//! The services' own spans. Each test's runtime has one thread, so its tasks share its subscriber.

use std::time::{Duration, Instant};

use aftermath_proto::Answer;
use aftermath_telemetry::{Protocol, ServiceSpans, continue_trace, record_probe, traced_request};
use opentelemetry_proto::tonic::collector::trace::v1::trace_service_client::TraceServiceClient;
use opentelemetry_proto::tonic::collector::trace::v1::trace_service_server::TraceService;
use opentelemetry_proto::tonic::collector::trace::v1::{
    ExportTraceServiceRequest, ExportTraceServiceResponse,
};
use serde_json::json;
use tokio::net::TcpListener;
use tracing::subscriber::DefaultGuard;
use tracing::{Instrument, info_span};
use tracing_subscriber::prelude::*;

use crate::backend::{Act, Backend, PROTOCOLS, check, dead, serve_grpc};
use crate::fixtures::{subject, usage};

fn install() -> (ServiceSpans, DefaultGuard) {
    let (services, layer) = ServiceSpans::layer();
    (services, tracing_subscriber::registry().with(layer).set_default())
}

fn lease() -> tracing::Span {
    info_span!(target: "aftermath_worker", "lease")
}

fn probe() {
    record_probe(&subject(), &Answer { usage: Some(usage(30)), ..Answer::default() });
}

fn names(backend: &Backend) -> Vec<String> {
    backend.spans().into_iter().map(|span| span.name).collect()
}

/// Any gRPC service would do, and this one's code is at hand.
struct Coordinator;

#[tonic::async_trait]
impl TraceService for Coordinator {
    async fn export(
        &self,
        request: tonic::Request<ExportTraceServiceRequest>,
    ) -> tonic::Result<tonic::Response<ExportTraceServiceResponse>> {
        let span = info_span!(target: "aftermath_coordinator", parent: None, "commit").entered();
        continue_trace(&span, request.metadata());
        Ok(ExportTraceServiceResponse::default().into())
    }
}

#[tokio::test]
async fn a_server_span_continues_its_clients_trace() {
    let (services, _guard) = install();
    let (backend, collector) = Backend::start(Protocol::Grpc, &[]).await;
    services.connect(&collector, "worker").unwrap();

    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    serve_grpc(Coordinator, listener);
    let mut client = TraceServiceClient::connect(address).await.unwrap();
    let call = async { client.export(traced_request(ExportTraceServiceRequest::default())).await };
    call.instrument(info_span!(target: "aftermath_worker", "upload")).await.unwrap();
    services.shutdown().await;

    assert_eq!(names(&backend), ["commit", "upload"]);
    let spans = backend.spans();
    assert_eq!(spans[0].trace_id, spans[1].trace_id);
    assert_eq!(spans[0].parent_span_id, spans[1].span_id);
}

#[tokio::test]
async fn only_our_spans_are_taken_and_only_once_connected() {
    let (services, _guard) = install();
    assert!(lease().in_scope(|| traced_request(())).metadata().is_empty());

    let (backend, collector) = Backend::start(Protocol::Http, &[]).await;
    services.connect(&collector, "worker").unwrap();
    services.clone().connect(&collector, "coordinator").unwrap();
    lease().in_scope(|| {
        tracing::error!(target: "aftermath_worker", "noise");
        drop(info_span!(target: "hyper", "connection"));
    });
    services.shutdown().await;
    assert_eq!(names(&backend), ["lease"]);
    assert!(backend.spans()[0].events.is_empty());
}

#[tokio::test]
async fn spans_leave_in_the_background_even_after_a_shutdown() {
    let (services, _guard) = install();
    let (backend, collector) = Backend::start(Protocol::Http, &[]).await;
    services.connect(&collector, "worker").unwrap();
    services.shutdown().await;
    drop(lease());
    let deadline = Instant::now() + Duration::from_secs(10);
    while backend.spans().is_empty() {
        assert!(Instant::now() < deadline);
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
}

#[tokio::test]
async fn a_probe_outlasts_a_late_connection_and_a_failure() {
    let (services, _guard) = install();
    probe();
    let (backend, collector) = Backend::start(Protocol::Http, &[Act::Refuse]).await;
    services.connect(&collector, "worker").unwrap();
    services.shutdown().await;
    services.shutdown().await;
    assert_eq!(names(&backend), ["chat tiny-1"]);
    let expected = json!({
        "aftermath.probe": true, "gen_ai.usage.input_tokens": 30,
        "gen_ai.usage.output_tokens": 3,
    });
    check(&backend.spans()[0].attributes, expected);
}

#[tokio::test]
async fn a_flood_of_spans_does_not_crowd_out_a_probe() {
    let (services, _guard) = install();
    let (backend, collector) = Backend::start(Protocol::Http, &[]).await;
    services.connect(&collector, "worker").unwrap();
    (0..20_000).for_each(|_| drop(lease()));
    probe();
    services.shutdown().await;
    assert_eq!(names(&backend)[0], "chat tiny-1");
}

#[tokio::test]
async fn shutdown_gives_up_on_dead_and_hanging_collectors() {
    for protocol in PROTOCOLS {
        let (_port, dead) = dead(protocol);
        let (_, hanging) = Backend::start(protocol, &[Act::Hang]).await;
        for collector in [dead, hanging] {
            let (services, _guard) = install();
            services.connect(&collector, "worker").unwrap();
            drop(lease());
            let started = Instant::now();
            services.shutdown().await;
            assert!(started.elapsed() < Duration::from_secs(4));
        }
    }
}
