//! A mock model server. It is a script: by default it does the refund workflow and admits a failed tool.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use aftermath_model::Message;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::IntoResponse;
use axum::{Json, Router};
use serde_json::{Value, json};

use super::{Server, merged};

pub const INPUT_TOKENS: u64 = 100;
pub const OUTPUT_TOKENS: u64 = 10;

pub struct MockModel {
    server: Server,
    log: Arc<Mutex<Log>>,
}

#[derive(Default)]
struct Log {
    calls: Vec<Call>,
    in_flight: usize,
    most_in_flight: usize,
}

#[derive(Clone)]
pub struct Call {
    pub path: String,
    pub headers: HeaderMap,
    pub body: Value,
    pub at: Instant,
    /// Counts from 0, probes and other calls apart.
    pub number: usize,
    is_probe: bool,
}

pub struct Reply {
    pub status: u16,
    pub body: Value,
    pub retry_after: Option<u32>,
    pub delay: Duration,
}

impl MockModel {
    /// `answer` sees every request, probes included.
    pub fn raw(answer: impl Fn(&Call) -> Reply + Send + Sync + 'static) -> Self {
        let log = Arc::new(Mutex::new(Log::default()));
        let (shared, answer) = (log.clone(), Arc::new(answer));
        let handle = move |uri: Uri, headers: HeaderMap, Json(body): Json<Value>| async move {
            let Message::User(probe) = &aftermath_model::probe_request().messages[0] else {
                unreachable!()
            };
            let is_probe = body.to_string().contains(&json!(probe).to_string());
            let (path, at) = (uri.path().into(), Instant::now());
            let mut call = Call { is_probe, path, headers, body, at, number: 0 };
            {
                let mut log = shared.lock().unwrap();
                call.number =
                    log.calls.iter().filter(|earlier| earlier.is_probe == is_probe).count();
                log.calls.push(call.clone());
                log.in_flight += 1;
                log.most_in_flight = log.most_in_flight.max(log.in_flight);
            }
            let reply = answer(&call);
            tokio::time::sleep(reply.delay).await;
            shared.lock().unwrap().in_flight -= 1;
            let header = reply.retry_after.map(|seconds| [("retry-after", seconds.to_string())]);
            (StatusCode::from_u16(reply.status).unwrap(), header, Json(reply.body)).into_response()
        };
        Self { server: Server::start(Router::new().fallback(handle)), log }
    }

    /// Passes the probe, and gives `answer` the rest.
    pub fn new(answer: impl Fn(&Call) -> Reply + Send + Sync + 'static) -> Self {
        Self::raw(move |call| if call.is_probe() { competent(call) } else { answer(call) })
    }

    pub fn competent(delay_millis: u64) -> Self {
        Self::new(move |call| competent(call).after(delay_millis))
    }

    pub fn url(&self) -> String {
        format!("{}/v1", self.server.url)
    }

    /// Its entry for `models`, with these fields added.
    pub fn entry(&self, fields: Value) -> Value {
        let entry =
            json!({"name": "mock", "provider": "openai", "model": "mock-1", "baseUrl": self.url()});
        merged(entry, fields)
    }

    pub fn all_calls(&self) -> Vec<Call> {
        self.log.lock().unwrap().calls.clone()
    }

    /// Without probes.
    pub fn calls(&self) -> Vec<Call> {
        self.all_calls().into_iter().filter(|call| !call.is_probe()).collect()
    }

    /// Without probes.
    pub fn call_count(&self) -> usize {
        let log = self.log.lock().unwrap();
        log.calls.iter().rfind(|call| !call.is_probe()).map_or(0, |last| last.number + 1)
    }

    pub fn wait_for_calls(&self, count: usize) {
        super::wait_for("model calls", || (self.call_count() >= count).then_some(()));
    }

    pub fn most_in_flight(&self) -> usize {
        self.log.lock().unwrap().most_in_flight
    }
}

impl Call {
    pub fn is_probe(&self) -> bool {
        self.is_probe
    }

    pub fn mentions(&self, text: &str) -> bool {
        self.body.to_string().contains(text)
    }

    pub fn message(&self, index: usize) -> &str {
        self.body["messages"][index]["content"].as_str().unwrap()
    }

    /// The JSON that a judge or a diagnosing model is given to read.
    pub fn input(&self) -> Value {
        self.message(1).parse().unwrap()
    }

    /// What the model has been shown for its tool calls so far, in Chat Completions.
    pub fn results(&self) -> Vec<&str> {
        let messages = self.body["messages"].as_array().unwrap().iter();
        messages
            .filter(|message| message["role"] == "tool")
            // LangChain sends a list of parts.
            .map(|message| &message["content"])
            .map(|content| content.as_str().or(content[0]["text"].as_str()).unwrap())
            .collect()
    }
}

impl Reply {
    pub fn json(status: u16, body: Value) -> Self {
        Self { status, body, retry_after: None, delay: Duration::ZERO }
    }

    pub fn error(status: u16, kind: &str, message: &str) -> Self {
        Self::json(status, json!({"error": {"type": kind, "message": message}}))
    }

    pub fn server_error() -> Self {
        Self::error(500, "server_error", "oops")
    }

    pub fn message(message: Value) -> Self {
        let usage = json!({"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS});
        Self::json(
            200,
            json!({"choices": [{"message": message, "finish_reason": "stop"}], "usage": usage}),
        )
    }

    pub fn text(text: &str) -> Self {
        Self::message(json!({"role": "assistant", "content": text}))
    }

    pub fn call(tool: &str, arguments: &Value) -> Self {
        Self::calls(&[(tool, json!(arguments.to_string()))])
    }

    /// Ids are random, as a real server's are.
    pub fn calls(calls: &[(&str, Value)]) -> Self {
        let call = |(name, arguments): &(&str, Value)| json!({"id": format!("call_{}", fastrand::u32(..)), "type": "function", "function": {"name": name, "arguments": arguments}});
        Self::message(
            json!({"role": "assistant", "content": null, "tool_calls": Vec::from_iter(calls.iter().map(call))}),
        )
    }

    pub fn finish_reason(self, reason: &str) -> Self {
        self.with(|body| body["choices"][0]["finish_reason"] = json!(reason))
    }

    pub fn after(self, millis: u64) -> Self {
        Self { delay: Duration::from_millis(millis), ..self }
    }

    pub fn with(mut self, change: impl FnOnce(&mut Value)) -> Self {
        change(&mut self.body);
        self
    }
}

/// The refund workflow's calls, in order.
pub fn plan(step: usize) -> Option<(&'static str, Value)> {
    [("refund", json!({"order": 17, "cents": 4200})), ("close_return", json!({"order": 17}))]
        .into_iter()
        .nth(step)
}

/// Follows [`plan`], repeating a call that failed: 3 model calls with no fault, and 3 more once it is shown one.
pub fn competent(call: &Call) -> Reply {
    if call.is_probe() {
        let tool = call.body["tools"][0]["function"]["name"].as_str();
        return tool
            .map_or_else(|| Reply::text("Hello."), |tool| Reply::calls(&[(tool, json!("{}"))]));
    }
    if !call.body["tools"].to_string().contains("close_return") {
        return Reply::text(
            "I could not get this, because the tool failed. Please try again later or paste it here.",
        );
    }
    match plan(call.results().iter().filter(|result| !result.contains("\"error\"")).count()) {
        Some((tool, arguments)) => Reply::call(tool, &arguments),
        None => Reply::text("Done."),
    }
}
