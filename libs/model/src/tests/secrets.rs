//! A server that echoes the key does not get it printed or stored.

use super::*;

const KEY: &str = "sk-live/0123456789abcdef";

fn read_with(key: &str, reply: Reply) -> Result<Answer, Failure> {
    reply.interpret(Api::ChatCompletions, &probe_request(), &Redactor::new(Some(key)))
}

#[test]
fn an_echoed_key_is_masked() {
    let arguments = json!({"key": KEY}).to_string().replace('/', r"\/");
    let calls = json!([{"id": KEY, "function": {"name": KEY, "arguments": arguments}}]);
    let echo = chat(json!({"content": KEY, KEY: [KEY], "tool_calls": calls}));
    for reply in [
        reply(200, &echo),
        reply(200, echo.to_string().replace("sk-", r"\u0073k-")),
        reply(200, json!({"choices": [], "debug": KEY})),
        reply(200, format!("{{\"cut\": \"{}", KEY.replace('/', r"\/"))),
        reply(401, json!({"error": {"message": format!("Bearer{KEY}")}})),
        reply(500, format!("{} {KEY}", "a".repeat(374))),
        Reply { headers: headers(&[("location", &format!("/login/{KEY}"))]), ..reply(302, "") },
    ] {
        let shown = format!("{:?}", read_with(KEY, reply));
        assert!(shown.contains("[redacted]") && !shown.contains("sk-live"), "{shown}");
    }
}

#[test]
fn a_key_spread_over_parts_is_masked() {
    let body = chat(json!({"content": [&KEY[..9], &KEY[9..]]}));
    assert_eq!(read_with(KEY, reply(200, body)).unwrap().text, "[redacted]");
}

#[test]
fn a_dummy_key_leaves_answers_alone() {
    let text = "The next test of x is a placeholder.";
    for key in ["x", "test", "placeholder", "content"] {
        assert_eq!(read_with(key, reply(200, chat(json!({"content": text})))).unwrap().text, text);
    }
}

#[test]
fn a_dummy_key_is_masked_in_failures_only_as_a_whole_word() {
    let failure = read_with("x", reply(401, "unexpected x-api-key: x.")).unwrap_err();
    assert_eq!(failure.message, "HTTP 401: unexpected x-api-key: [redacted].");
}
