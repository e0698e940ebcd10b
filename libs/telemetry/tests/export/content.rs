//! Messages, arguments and results: absent unless asked for, and never too large to send.

use aftermath_proto::{Outcome, Source};
use aftermath_telemetry::Annotations;
use opentelemetry_proto::tonic::trace::v1::Span;
use serde_json::{Value, json};

use crate::backend::{attribute, check, received};
use crate::fixtures::*;

fn messages(span: &Span, key: &str) -> Value {
    serde_json::from_str(attribute(&span.attributes, key).as_str().unwrap()).unwrap()
}

#[tokio::test]
async fn content_is_off_by_default() {
    let spans = received(pair(0), false, &Annotations::default()).await;
    assert!(!format!("{spans:?}").contains("private"));
}

#[tokio::test]
async fn content_follows_the_conventions() {
    let spans = received(pair(0), true, &Annotations::default()).await;
    let words = json!({"type": "text", "content": "private words"});
    assert_eq!(
        messages(&spans[3], "gen_ai.input.messages"),
        json!([
            {"role": "user", "parts": [{"type": "text", "content": "private task"}]},
            {"role": "assistant", "parts": [words, {
                "type": "tool_call", "id": "call-1", "name": "refund",
                "arguments": {"order": "private"},
            }]},
            {"role": "tool", "parts": [
                {"type": "tool_call_response", "id": "call-1", "response": "private result"},
            ]},
        ])
    );
    let output = json!([{"role": "assistant", "parts": [words], "finish_reason": "stop"}]);
    assert_eq!(messages(&spans[3], "gen_ai.output.messages"), output);
    assert_eq!(messages(&spans[0], "gen_ai.output.messages"), output);
    let expected = json!({
        "gen_ai.tool.call.arguments": r#"{"order":"private"}"#,
        "gen_ai.tool.call.result": "private result",
    });
    check(&spans[2].attributes, expected);
}

#[tokio::test]
async fn huge_results_are_cut_and_a_long_trial_spans_requests() {
    let mut events = vec![prompt()];
    for turn in 0..40 {
        let output = "€".repeat(if turn == 0 { 1_700_000 } else { 10_000 });
        let call = answer(Source::Fresh, None, &["refund"]);
        events.extend([call, tool_call(false), result(Outcome::Ok, &output), shown(&output)]);
    }
    events.push(answer(Source::Fresh, None, &["refund"; 50_000]));
    let spans = received(single(events), true, &Annotations::default()).await;

    assert_eq!(spans.len(), 82);
    let expected = format!("{}… [5083617 bytes cut]", "€".repeat(5_461));
    check(&spans[2].attributes, json!({"gen_ai.tool.call.result": expected}));
    let last = &spans[81];
    let kept = messages(last, "gen_ai.input.messages").as_array().unwrap().len();
    assert!(kept > 10);
    check(&last.attributes, json!({"aftermath.omitted_messages": 81 - kept}));
    assert!(messages(last, "gen_ai.output.messages").to_string().contains("tool calls cut"));
}
