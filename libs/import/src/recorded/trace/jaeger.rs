//! Jaeger's JSON, as its query service and its "Download JSON" write it.

use serde_json::Value;

use super::Batch;
use super::span::{Attributes, Event, SPAN_ID_BYTES, Span, TRACE_ID_BYTES, id};
use crate::value::{items, plain, whole};

pub(super) fn read(document: &Value) -> Option<Batch> {
    let traces = document["data"].as_array().map_or(std::slice::from_ref(document), Vec::as_slice);
    let mut spans = traces.iter().flat_map(|trace| items(trace, &["spans"])).peekable();
    spans.peek()?.get("spanID")?;
    Some(Batch { format: "jaeger", spans: spans.map(span).collect(), ..Batch::default() })
}

fn span(value: &Value) -> Span {
    let nanos = |name: &str| whole(&value[name]).unwrap_or_default().saturating_mul(1000);
    let attributes = tags(items(value, &["tags"]));
    let tag = |name: &str| attributes.get(name).map(plain).unwrap_or_default();
    // A link to another trace is a reference too.
    let references = items(value, &["references"]).iter().filter(|reference| {
        reference.get("traceID").is_none_or(|trace| *trace == value["traceID"])
    });
    let parent = references.min_by_key(|reference| reference["refType"] != "CHILD_OF");
    let parent = parent.map_or(&value["parentSpanID"], |parent| &parent["spanID"]);
    Span {
        trace: id(&value["traceID"], TRACE_ID_BYTES),
        id: id(&value["spanID"], SPAN_ID_BYTES),
        parent: id(parent, SPAN_ID_BYTES),
        name: plain(&value["operationName"]),
        start: nanos("startTime"),
        end: nanos("startTime").saturating_add(nanos("duration")),
        failed: tag("error") == "true" || tag("otel.status_code").eq_ignore_ascii_case("error"),
        error: tag("otel.status_description"),
        events: items(value, &["logs"]).iter().map(event).collect(),
        attributes,
    }
}

fn event(log: &Value) -> Event {
    let mut attributes = tags(items(log, &["fields"]));
    Event { name: plain(&attributes.remove("event").unwrap_or_default()), attributes }
}

fn tags(list: &[Value]) -> Attributes {
    list.iter().map(|tag| (plain(&tag["key"]), tag["value"].clone())).collect()
}
