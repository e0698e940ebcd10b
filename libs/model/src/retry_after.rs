//! How long a server asks us to wait.

use std::time::{Duration, SystemTime};

use reqwest::header::HeaderMap;
use serde_json::Value;

use crate::json;

/// Long enough to mean "not in this run", and short enough to add to any clock.
const LONGEST: Duration = Duration::from_secs(365 * 24 * 60 * 60);

pub fn from_headers(headers: &HeaderMap, now: SystemTime) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    let until = |date| {
        // The server's own clock, when it gives one, cancels any skew between the machines.
        let now = header("date").and_then(|d| httpdate::parse_http_date(d).ok()).unwrap_or(now);
        let then = httpdate::parse_http_date(date).ok()?;
        Some(then.duration_since(now).unwrap_or_default().min(LONGEST))
    };
    header("retry-after-ms").and_then(|millis| wait(millis, 1000.0)).or_else(|| {
        let value = header("retry-after")?;
        wait(value, 1.0).or_else(|| until(value))
    })
}

/// Gemini gives the wait in an error's details instead of a header.
pub fn from_error(error: &Value) -> Option<Duration> {
    json::items(&error["details"])
        .iter()
        .find_map(|detail| wait(detail["retryDelay"].as_str()?.strip_suffix('s')?, 1.0))
}

fn wait(number: &str, per_second: f64) -> Option<Duration> {
    let number = number.trim().parse::<f64>().ok().filter(|number| *number >= 0.0)?;
    Some(Duration::try_from_secs_f64(number / per_second).unwrap_or(LONGEST).min(LONGEST))
}
