//! An exchange in the form in which events hold it, with its credentials masked.

use std::io::{self, Read};
use std::time::Duration;

use aftermath_model::REDACTED;
use aftermath_proto::{Id, Outcome, ToolResult};
use aftermath_spec::workflow::Route;
use aftermath_spec::{Values, names_credential};
use axum::body::{Body, HttpBody};
use axum::http::header::{CONTENT_ENCODING, CONTENT_TYPE};
use axum::http::{HeaderMap, Response};
use futures::{StreamExt, stream};
use http_body_util::{BodyExt, BodyStream, StreamBody};
use serde_json::{Map, Value, json};
use tokio::time::{Instant, timeout_at};

use super::masking::{mask, mask_query};
use super::upstream::HOP_BY_HOP;
use super::{Exchange, operation};

/// Of one body. A larger one passes whole, and only its size is recorded.
const MAX_RECORDED_BYTES: usize = 256 << 10;
/// They say nothing of the call, or name the trial's own port.
const UNRECORDED: [&str; 5] = ["accept-encoding", "content-length", "date", "host", "user-agent"];

pub(crate) struct Recorded {
    pub route: String,
    pub args: Values,
    pub key: Option<String>,
    /// What was masked, for the trial to mask wherever else it appears.
    pub secrets: Vec<String>,
}

/// As much of a body as had come when it was passed on.
pub(super) struct Start {
    pub bytes: Vec<u8>,
    pub is_whole: bool,
}

impl Recorded {
    pub fn of(Exchange { upstream, origin, alias, head, body }: &Exchange) -> Self {
        let (mut secrets, query) = (Vec::new(), head.uri.query().unwrap_or_default());
        let operation = &operation::name(&head.headers, query, body);
        let route =
            Route { method: head.method.as_str(), upstream, path: head.uri.path(), operation };
        let mut text = text(&head.headers, body);
        if let (Ok(text), Some(alias)) = (&mut text, alias) {
            // The proxy's port differs from trial to trial.
            *text = text.replace(alias, &origin.origin().ascii_serialization());
        }
        let fields = [
            ("query", (!query.is_empty()).then(|| mask_query(query, &mut secrets).into())),
            ("headers", headers(&head.headers, &mut secrets)),
            ("body", content(text, &mut secrets)),
        ];
        let args =
            fields.into_iter().filter_map(|(name, value)| Some((name.into(), value?))).collect();
        let key = ["idempotency-key", "x-idempotency-key"]
            .iter()
            .find_map(|name| head.headers.get(*name));
        let key = key.map(|key| String::from_utf8_lossy(key.as_bytes()).into());
        Self { route: route.to_string(), args, key, secrets }
    }
}

/// Reads a body to its end or, if it is large or comes as a stream, its start. The response still has all of it.
pub(super) async fn read_start(response: Response<Body>) -> io::Result<(Response<Body>, Start)> {
    let (head, mut body) = response.into_parts();
    let is_events = head
        .headers
        .get(CONTENT_TYPE)
        .is_some_and(|kind| kind.as_bytes().starts_with(b"text/event-stream"));
    let wait = Duration::from_millis(if is_events { 100 } else { 1_000 });
    let deadline = body.size_hint().exact().is_none().then(|| Instant::now() + wait);
    let (mut frames, mut start) = (Vec::new(), Start { bytes: Vec::new(), is_whole: false });
    while !start.is_whole && start.bytes.len() <= MAX_RECORDED_BYTES {
        let next = match deadline {
            Some(deadline) => timeout_at(deadline, body.frame()).await,
            None => Ok(body.frame().await),
        };
        let Ok(next) = next else { break };
        start.is_whole = next.is_none();
        if let Some(frame) = next.transpose().map_err(io::Error::other)? {
            start.bytes.extend_from_slice(frame.data_ref().map_or(&[], |data| data));
            frames.push(Ok(frame));
        }
    }
    let body = if start.is_whole && frames.is_empty() {
        Body::empty()
    } else {
        let rest = stream::iter((!start.is_whole).then(|| BodyStream::new(body))).flatten();
        Body::new(StreamBody::new(stream::iter(frames).chain(rest)))
    };
    Ok((Response::from_parts(head, body), start))
}

pub(super) fn result(
    response: &Response<Body>,
    start: &Start,
    secrets: &mut Vec<String>,
) -> ToolResult {
    let status = response.status().as_u16();
    let outcome = match status {
        // The request is to be sent again elsewhere, so it was not acted on.
        307 | 308 => Outcome::Failed,
        ..400 => Outcome::Ok,
        400..=499 | 501 => Outcome::Failed,
        _ => Outcome::Unknown,
    };
    let text = match start.is_whole || start.bytes.len() <= MAX_RECORDED_BYTES {
        true => text(response.headers(), &start.bytes),
        false => Err(format!("[over {} KiB]", MAX_RECORDED_BYTES >> 10)),
    };
    let fields = [
        ("status", Some(status.into())),
        ("body", content(text, secrets)),
        ("continues", (!start.is_whole).then_some(true.into())),
        ("headers", headers(response.headers(), secrets)),
    ];
    let output =
        Map::from_iter(fields.into_iter().filter_map(|(name, value)| Some((name.into(), value?))));
    ToolResult { outcome: outcome.into(), output: json!(output).to_string(), replayed: false }
}

fn headers(headers: &HeaderMap, secrets: &mut Vec<String>) -> Option<Value> {
    let mut recorded = Map::new();
    let is_kept = |name: &str| !HOP_BY_HOP.contains(&name) && !UNRECORDED.contains(&name);
    for name in headers.keys().map(|name| name.as_str()).filter(|name| is_kept(name)) {
        let values =
            headers.get_all(name).iter().map(|value| String::from_utf8_lossy(value.as_bytes()));
        let values = Vec::from_iter(values.map(String::from));
        let is_key = name.ends_with("-key") && !name.contains("idempoten");
        let text = if is_key || names_credential(name) {
            secrets.extend(values);
            REDACTED.into()
        } else {
            mask(&values.join(", "), secrets)
        };
        recorded.insert(name.into(), text.into());
    }
    (!recorded.is_empty()).then(|| recorded.into())
}

/// `Err` describes a body that is too large, or is no text.
fn text(headers: &HeaderMap, bytes: &[u8]) -> Result<String, String> {
    let (mut plain, limit) = (Vec::new(), MAX_RECORDED_BYTES as u64 + 1);
    // A stream that is cut short still gives its start.
    drop(match headers.get(CONTENT_ENCODING).map(|coding| coding.as_bytes()) {
        Some(b"gzip") => flate2::read::GzDecoder::new(bytes).take(limit).read_to_end(&mut plain),
        Some(b"deflate") => {
            flate2::read::ZlibDecoder::new(bytes).take(limit).read_to_end(&mut plain)
        }
        _ => bytes.take(limit).read_to_end(&mut plain),
    });
    let text =
        aftermath_spec::text::try_decode(&plain).ok().filter(|_| plain.len() <= MAX_RECORDED_BYTES);
    text.ok_or_else(|| {
        format!("[{} bytes, hash {}]", bytes.len(), &Id::of([bytes]).to_string()[..12])
    })
}

fn content(text: Result<String, String>, secrets: &mut Vec<String>) -> Option<Value> {
    let text = text.map_or_else(|description| description, |text| mask(&text, secrets));
    let json = text.parse().ok().filter(|json: &Value| json.is_object() || json.is_array());
    json.or_else(|| (!text.is_empty()).then(|| text.into()))
}
