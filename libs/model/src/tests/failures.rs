//! What is made of a reply that holds no answer.

use std::time::{Duration, UNIX_EPOCH};

use aftermath_proto::Stop;

use super::*;
use crate::FailureKind::{self, Misconfigured, Quota, Rejected, Transient};
use crate::retry_after;

/// Gateways mix the layouts, so each must mean the same under every API.
#[track_caller]
fn check(status: u16, body: impl ToString, expected: Result<Stop, FailureKind>) {
    let body = body.to_string();
    for api in APIS {
        let found = read(api, &reply(status, &body));
        let found = found.inspect(|answer| assert_eq!(answer.usage, None));
        let found = found.map(|answer| answer.stop()).map_err(|failure| failure.kind);
        assert_eq!(found, expected, "{api:?}: {status} {body}");
    }
}

fn error(message: &str) -> Value {
    json!({"error": {"message": message}})
}

#[test]
fn the_status_decides_when_the_words_do_not() {
    for (statuses, kind) in [
        (&[200, 408, 409, 429, 500, 502, 503, 529][..], Transient),
        (&[402], Quota),
        (&[301, 307, 401, 403, 404, 405], Misconfigured),
        (&[400, 413, 422], Rejected),
    ] {
        for &status in statuses {
            check(status, error("no"), Err(kind));
            check(status, "<html>no</html>", Err(kind));
            check(status, "", Err(kind));
        }
    }
}

#[test]
fn a_success_without_an_answer_is_transient() {
    for body in [
        json!(null),
        json!([]),
        json!({}),
        json!({"choices": [], "output": [], "content": []}),
        json!({"choices": [null]}),
        json!({"choices": [{"index": 0, "message": null}]}),
        json!({"choices": [{"message": {"content": "a"}, "finish_reason": "error"}]}),
        json!({"choices": [{"message": {"content": "a"}, "error": {"code": 502}}]}),
        json!({"status": "failed", "output": [{"type": "message", "content": "a"}]}),
        json!({"status": "failed", "error": {"code": "server_error", "message": "no"}}),
        json!({"error": "busy"}),
        json!({"error": {"code": 400, "message": "Provider returned error"}}),
    ] {
        check(200, body, Err(Transient));
    }
    check(200, r#"{"choices":[{"message":{"content":"insufficient quota"#, Err(Transient));
}

#[test]
fn spent_quotas() {
    for status in [200, 400, 429] {
        for body in [
            json!({"error": {"type": "insufficient_quota", "code": null}}),
            json!({"error": {"type": "billing_not_active"}}),
            json!({"error": {"message": "no", "details": {"error_code": "org_spend_limit_reached"}}}),
            error("Your credit balance is too low to access the API."),
        ] {
            check(status, body, Err(Quota));
        }
    }
    check(200, json!({"error": {"code": 402}}), Err(Quota));
}

#[test]
fn geminis_quota_is_spent_only_when_it_is_daily() {
    let body = |quota: &str| {
        json!([{"error": {
            "message": "You exceeded your current quota, please check your plan and billing details.",
            "status": "RESOURCE_EXHAUSTED",
            "details": [{"violations": [{"quotaId": quota}]}, {"retryDelay": "7s"}],
        }}])
    };
    check(429, body("RequestsPerMinute"), Err(Transient));
    check(429, body("RequestsPerDay"), Err(Quota));
    let failure = read(Api::ChatCompletions, &reply(429, body("RequestsPerMinute"))).unwrap_err();
    assert_eq!(failure.retry_after, Some(Duration::from_secs(7)));
}

#[test]
fn an_overflow_is_the_agents_failure_only_if_the_request_is_at_fault() {
    let (overflow, ours) = (Ok(Stop::ContextOverflow), Err(Transient));
    for (status, expected) in
        [(200, overflow), (400, overflow), (413, overflow), (429, ours), (500, ours), (503, ours)]
    {
        for body in [
            json!({"error": {"code": "context_length_exceeded"}}),
            json!({"error": {"type": "exceed_context_size_error"}}),
            json!({"object": "error", "message": "This model's maximum context length is 8 tokens"}),
            json!({"error": "the input length exceeds the context length"}),
            json!({"detail": "Input is too long for requested model."}),
            json!({"error": {"message": "failed", "metadata": {"raw": "prompt is too long"}}}),
            error("The input token count (9) exceeds the maximum number of tokens allowed (8)."),
        ] {
            check(status, body, expected);
        }
    }
    check(400, "Prompt is too long", Ok(Stop::ContextOverflow));
}

#[test]
fn a_limit_on_tokens_per_minute_is_not_an_overflow() {
    let words = "Request too large on tokens per min (TPM). Reduce the length of the messages.";
    check(429, error(words), Err(Transient));
    check(429, error("Too many tokens, please wait before trying again."), Err(Transient));
}

#[test]
fn a_filtered_prompt_is_a_refusal() {
    check(400, json!({"error": {"code": "content_filter"}}), Ok(Stop::Refusal));
    check(400, error("Output blocked by content filtering policy"), Ok(Stop::Refusal));
    check(403, error("m requires moderation. Your input was flagged"), Ok(Stop::Refusal));
}

#[test]
fn a_servers_trouble_is_never_the_agents_outcome_whatever_it_names() {
    for words in [
        "Content filter service is temporarily unavailable",
        "the content management policy check crashed",
        "proxy: failed to parse input from upstream",
        "worker failed to parse tool call arguments as JSON",
        "tool use failed",
        "cannot look up the maximum context length",
    ] {
        for status in [408, 500, 502, 503, 529] {
            check(status, error(words), Err(Transient));
            check(200, json!({"error": {"code": status, "message": words}}), Err(Transient));
        }
        check(200, json!({"error": {"type": "server_error", "message": words}}), Err(Transient));
        check(400, json!({"error": {"code": 502, "message": words}}), Err(Rejected));
    }
    check(200, error("the content filter crashed"), Err(Transient));
    check(503, error("Failed to parse tool call arguments as JSON"), Err(Transient));
    check(200, json!({"error": {"code": "content_filter"}}), Ok(Stop::Refusal));
    check(400, json!({"error": {"code": "tool_use_failed"}}), Ok(Stop::End));
}

#[test]
fn wrong_settings() {
    for (status, body) in [
        (500, error("tools param requires --jinja flag")),
        (400, error("registry.ollama.ai/library/m:latest does not support tools")),
        (400, error("\"auto\" tool choice requires --enable-auto-tool-choice to be set")),
        (400, error("Function tools with reasoning_effort are not supported for m")),
        (400, json!([error("API key not valid. Please pass a valid API key.")])),
        (400, error("m is not a valid model ID")),
        (200, json!({"error": {"code": "invalid_api_key"}})),
        (200, json!({"error": {"code": "401", "message": "User not found."}})),
    ] {
        check(status, body, Err(Misconfigured));
    }
}

#[test]
fn a_models_words_inside_an_error_mean_nothing() {
    check(500, error("error parsing tool call: raw='insufficient balance'"), Ok(Stop::End));
    let body = json!({"error": {"message": "no", "failed_generation": "invalid API key"}});
    check(400, body, Err(Rejected));
}

#[test]
fn a_cache_that_other_requests_have_filled_is_not_the_agents_overflow() {
    check(500, error("Context size has been exceeded."), Err(Transient));
}

#[test]
fn the_server_can_say_whether_to_retry() {
    for (status, advice, kind) in [
        (400, "true", Transient),
        (500, "false", Rejected),
        (401, "false", Misconfigured),
        (402, "true", Quota),
    ] {
        let reply = Reply { headers: headers(&[("x-should-retry", advice)]), ..reply(status, "") };
        assert_eq!(read(Api::Messages, &reply).unwrap_err().kind, kind, "{status} {advice}");
    }
}

#[test]
fn messages_give_the_status_and_the_servers_words() {
    for (reply, message) in [
        (reply(400, error("bad\r\n\u{1b}\u{202e} value")), "HTTP 400: bad value"),
        (reply(400, json!({"error": "Bad Request", "message": "no"})), "HTTP 400: Bad Request: no"),
        (reply(404, json!({"detail": "Not here"})), "HTTP 404 at /v1/path: Not here"),
        (reply(503, ""), "HTTP 503: Service Unavailable"),
        (reply(400, "cannot POST /v1?sig=abc&a=b today"), "HTTP 400: cannot POST /v1 today"),
        (reply(500, "é".repeat(999)), &format!("HTTP 500: {}…", "é".repeat(389))),
    ] {
        assert_eq!(read(Api::ChatCompletions, &reply).unwrap_err().to_string(), message);
    }
}

#[test]
fn waits() {
    let year = 365.0 * 86_400.0;
    let minute = "Thu, 01 Jan 1970 00:01:00 GMT";
    for (pairs, seconds) in [
        (&[][..], None),
        (&[("retry-after", "7200")], Some(7200.0)),
        (&[("retry-after", "0.5")], Some(0.5)),
        (&[("retry-after-ms", "250"), ("retry-after", "9")], Some(0.25)),
        (&[("retry-after-ms", "soon"), ("retry-after", "9")], Some(9.0)),
        (&[("retry-after", minute)], Some(50.0)),
        (&[("retry-after", minute), ("date", "Thu, 01 Jan 1970 00:00:55 GMT")], Some(5.0)),
        (&[("retry-after", "Thu, 01 Jan 1970 00:00:01 GMT")], Some(0.0)),
        (&[("retry-after", "Fri, 31 Dec 9999 23:59:59 GMT")], Some(year)),
        (&[("retry-after", "1e300")], Some(year)),
        (&[("retry-after", "inf")], Some(year)),
        (&[("retry-after", "NaN")], None),
        (&[("retry-after", "-1")], None),
    ] {
        let wait = retry_after::from_headers(&headers(pairs), UNIX_EPOCH + Duration::from_secs(10));
        assert_eq!(wait, seconds.map(Duration::from_secs_f64), "{pairs:?}");
    }
}
