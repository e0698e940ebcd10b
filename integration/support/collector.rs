//! An OTLP/HTTP collector that keeps what it is sent.

use std::sync::{Arc, Mutex};

use axum::Router;
use axum::body::Bytes;
use axum::http::HeaderMap;
use opentelemetry_proto::tonic::collector::trace::v1::ExportTraceServiceRequest;
use opentelemetry_proto::tonic::common::v1::any_value::Value as Any;
use opentelemetry_proto::tonic::trace::v1::Span;
use prost::Message;
use serde_json::{Value, json};

use super::Server;

pub struct Collector {
    pub server: Server,
    received: Arc<Mutex<Vec<(HeaderMap, ExportTraceServiceRequest)>>>,
}

impl Collector {
    pub fn start() -> Self {
        let received = Arc::new(Mutex::new(Vec::new()));
        let shared = received.clone();
        let keep = move |headers: HeaderMap, body: Bytes| async move {
            let request = ExportTraceServiceRequest::decode(body).unwrap();
            shared.lock().unwrap().push((headers, request));
        };
        Self {
            server: Server::start(Router::new().route("/v1/traces", axum::routing::post(keep))),
            received,
        }
    }

    pub fn spans(&self) -> Vec<Span> {
        let received = self.received.lock().unwrap().clone();
        let resources = received.into_iter().flat_map(|(_, request)| request.resource_spans);
        resources.flat_map(|resource| resource.scope_spans).flat_map(|scope| scope.spans).collect()
    }

    /// Each trial's root span.
    pub fn trials(&self) -> Vec<Span> {
        self.spans().into_iter().filter(|span| span.name.starts_with("invoke_agent")).collect()
    }

    pub fn headers(&self) -> Vec<HeaderMap> {
        self.received.lock().unwrap().iter().map(|(headers, _)| headers.clone()).collect()
    }
}

pub fn attribute(span: &Span, name: &str) -> Value {
    let pair = span.attributes.iter().find(|pair| pair.key == name);
    match pair.and_then(|pair| pair.value.clone()?.value) {
        Some(Any::StringValue(text)) => json!(text),
        Some(Any::IntValue(number)) => json!(number),
        Some(Any::BoolValue(flag)) => json!(flag),
        _ => Value::Null,
    }
}
