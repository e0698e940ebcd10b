//! Carries a trace from a gRPC client to its server, in W3C `traceparent` metadata.

use opentelemetry::Context;
use opentelemetry::propagation::{Extractor, Injector, TextMapPropagator};
use opentelemetry::trace::TraceContextExt;
use opentelemetry_sdk::propagation::TraceContextPropagator;
use tonic::metadata::{MetadataKey, MetadataMap};
use tracing_opentelemetry::OpenTelemetrySpanExt;

/// A request that carries the current span's context, if that span is being exported.
pub fn traced_request<T>(message: T) -> tonic::Request<T> {
    let mut request = tonic::Request::new(message);
    let context = tracing::Span::current().context();
    TraceContextPropagator::new().inject_context(&context, &mut Outgoing(request.metadata_mut()));
    request
}

/// Makes `span` a child of the caller's span. Call it before `span` has children of its own.
pub fn continue_trace(span: &tracing::Span, metadata: &MetadataMap) {
    let context =
        TraceContextPropagator::new().extract_with_context(&Context::new(), &Incoming(metadata));
    let caller = context.span().span_context().clone();
    if caller.is_valid() && span.set_parent(context).is_err() {
        // A span that has children keeps its trace, but it can still point at the caller.
        span.add_link(caller);
    }
}

struct Outgoing<'a>(&'a mut MetadataMap);

impl Injector for Outgoing<'_> {
    fn set(&mut self, key: &str, value: String) {
        if !value.is_empty()
            && let (Ok(key), Ok(value)) = (MetadataKey::from_bytes(key.as_bytes()), value.parse())
        {
            self.0.insert(key, value);
        }
    }
}

struct Incoming<'a>(&'a MetadataMap);

impl Extractor for Incoming<'_> {
    fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key)?.to_str().ok()
    }

    fn keys(&self) -> Vec<&str> {
        self.0.as_ref().keys().map(|name| name.as_str()).collect()
    }
}
