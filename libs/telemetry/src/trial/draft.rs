//! A span before it has ids, and its conversion to OTLP.

use opentelemetry_proto::tonic::trace::v1::span::{Event, Link, SpanKind};
use opentelemetry_proto::tonic::trace::v1::status::StatusCode;
use opentelemetry_proto::tonic::trace::v1::{Span, Status};
use prost::Message;

use super::span_id;
use crate::attributes::{Attributes, MAX_LABEL_BYTES, cut};
use crate::names;

/// A span cannot be split between requests, so its effects must fit in one.
const MAX_EVENT_BYTES: usize = 512 << 10;

const MAX_STATUS_BYTES: usize = 1 << 10;

/// The W3C trace flag.
const SAMPLED: u32 = 1;

pub struct Draft {
    pub attributes: Attributes,
    pub end: u64,
    span: Span,
    event_bytes: usize,
}

impl Draft {
    /// A span that takes no time until `end` is moved.
    pub fn new(operation: &str, target: &str, start: u64, attributes: Attributes) -> Self {
        let kind = if operation == names::CHAT { SpanKind::Client } else { SpanKind::Internal };
        let span = Span {
            name: format!("{operation} {}", cut(target, MAX_LABEL_BYTES)).trim_end().into(),
            kind: kind.into(),
            start_time_unix_nano: start,
            flags: SAMPLED,
            ..Span::default()
        };
        Self { attributes, end: start, span, event_bytes: 0 }
    }

    pub fn fail(&mut self, error_type: &'static str, message: &str) {
        self.attributes.set(names::ERROR_TYPE, error_type);
        let message = cut(message, MAX_STATUS_BYTES).into_owned();
        self.span.status = Some(Status { code: StatusCode::Error.into(), message });
    }

    pub fn add_event(&mut self, name: &str, time: u64, attributes: Attributes) {
        let event = Event {
            name: name.into(),
            time_unix_nano: time,
            attributes: attributes.into_otlp(),
            ..Event::default()
        };
        self.end = time;
        self.event_bytes += event.encoded_len();
        if self.event_bytes <= MAX_EVENT_BYTES || name == names::FAULT_EVENT {
            self.span.events.push(event);
        } else {
            self.span.dropped_events_count += 1;
        }
    }

    pub fn link_to_root(&mut self, trace: [u8; 16], attributes: Attributes) {
        self.span.links.push(Link {
            trace_id: trace.to_vec(),
            span_id: span_id(trace, 0),
            attributes: attributes.into_otlp(),
            flags: SAMPLED,
            ..Link::default()
        });
    }

    pub fn finish(mut self, trace: [u8; 16], number: u64, shift_nanos: i64) -> Span {
        let shifted = |time: u64| time.saturating_add_signed(shift_nanos);
        for event in &mut self.span.events {
            event.time_unix_nano = shifted(event.time_unix_nano);
        }
        Span {
            trace_id: trace.to_vec(),
            span_id: span_id(trace, number),
            parent_span_id: if number == 0 { Vec::new() } else { span_id(trace, 0) },
            start_time_unix_nano: shifted(self.span.start_time_unix_nano),
            end_time_unix_nano: shifted(self.end),
            attributes: self.attributes.into_otlp(),
            ..self.span
        }
    }
}
