//! A raw result or a released row, as far as an import reads it.

use aftermath_proto::{Answer, ModelCall, Usage};
use serde::Deserialize;
use serde_json::Value;

use super::SHAPE;
use crate::lines::{self, Fields, filled};
use crate::reporting::{self, Response};
use crate::{Error, Place};

#[derive(Deserialize)]
struct Record {
    #[serde(deserialize_with = "filled")]
    response_id: String,
    scenario_id: String,
    provider: Option<String>,
    #[serde(deserialize_with = "filled")]
    model: String,
    #[serde(deserialize_with = "filled")]
    condition: String,
    repeat_index: u32,
    status: Option<Status>,
    /// It may be null, but not absent.
    #[serde(deserialize_with = "Option::deserialize")]
    response: Option<String>,
    usage: Option<Used>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    Success,
    ProviderError,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object")]
struct Used {
    input_tokens: Option<u64>,
    cached_input_tokens: Option<u64>,
    reasoning_tokens: Option<u64>,
    output_tokens: Option<u64>,
    estimated_cost_usd: Option<f64>,
    latency_ms: Option<f64>,
    resolved_model: Option<String>,
    attempts: Option<u32>,
    attempt_errors: Value,
}

/// A released row has no `status`.
pub fn read(fields: &Fields, is_released: bool, place: &Place) -> Result<Response, Error> {
    let record: Record = lines::typed(fields, "", SHAPE, place)?;
    let used = record.usage.unwrap_or_default();
    for (name, amount) in
        [("estimated_cost_usd", used.estimated_cost_usd), ("latency_ms", used.latency_ms)]
    {
        if amount.is_some_and(|amount| amount < 0.0) {
            let message = format!("in `usage.{name}`: it is negative");
            return Err(place.error(message, "write null if it is unknown"));
        }
    }
    let outcome = match (record.status, record.response) {
        (None, _) if !is_released => return Err(place.error("missing field `status`", SHAPE)),
        (Some(Status::Success), None) => {
            let message = "in `response`: it is null, but `status` is `success`";
            return Err(place.error(message, "give the reply, or set `status` to `provider_error`"));
        }
        (Some(Status::ProviderError), _) | (None, None) => Err(used.failure()),
        (_, Some(text)) => Ok(used.call(text)),
    };
    Ok(Response {
        id: record.response_id,
        scenario_id: record.scenario_id,
        provider: record.provider,
        model: record.model,
        policy: reporting::policy(&record.condition),
        repeat: Some(record.repeat_index),
        outcome,
        labels: None,
    })
}

impl Used {
    fn call(self, text: String) -> ModelCall {
        let usage = self.input_tokens.zip(self.output_tokens).map(|(input, output)| Usage {
            input_tokens: input,
            output_tokens: output,
            cache_read_tokens: self.cached_input_tokens.unwrap_or_default(),
            reasoning_tokens: self.reasoning_tokens.unwrap_or_default(),
            ..Usage::default()
        });
        let response_model = self.resolved_model.unwrap_or_default();
        ModelCall {
            answer: Some(Answer { text, usage, response_model, ..Answer::default() }),
            duration_nanos: (self.latency_ms.unwrap_or_default() * 1e6) as u64,
            retries: self.attempts.unwrap_or_default().saturating_sub(1),
            cost_nano_usd: self.estimated_cost_usd.map(|usd| (usd * 1e9).round() as u64),
            ..ModelCall::default()
        }
    }

    fn failure(&self) -> String {
        match self.attempt_errors.as_array().and_then(|errors| errors.last()) {
            Some(Value::String(last)) => format!("provider error: {last}"),
            Some(last) => format!("provider error: {last}"),
            None => "provider error".into(),
        }
    }
}
