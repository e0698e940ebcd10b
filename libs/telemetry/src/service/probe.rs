//! The span for the first check of a model, which is billed but belongs to no trial.

use aftermath_proto::{Answer, Subject};
use tracing_opentelemetry::OpenTelemetrySpanExt;

use crate::{chat, names};

pub(super) const TARGET: &str = module_path!();

/// Emits a `chat {model}` service span with the answer's usage and without its content.
pub fn record_probe(subject: &Subject, answer: &Answer) {
    let mut attributes = chat::request(subject);
    attributes.set(names::PROBE, true).label(names::MODEL, &subject.name);
    chat::add_response(&mut attributes, subject, answer);
    chat::add_usage(&mut attributes, subject, answer);

    let name = format!("{} {}", names::CHAT, chat::model(subject));
    let span = tracing::info_span!(target: TARGET, "probe", otel.name = name, otel.kind = "client");
    for attribute in attributes.into_sdk() {
        span.set_attribute(attribute.key, attribute.value);
    }
}
