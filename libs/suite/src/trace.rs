//! Reads what an agent's tools returned, for the guard, into the form of a scenario.

use std::collections::BTreeMap;

use aftermath_proto::Outcome;
use aftermath_spec::fta::FtaScenario;
use aftermath_spec::scenario::{Observation, Status};
use aftermath_spec::{Case, Scenario};
use serde_json::Value;

use crate::{Error, Source};

const FORMS: &str = "give chat messages as JSON, with the tools' results among them, or a scenario";

struct Returned {
    tool: String,
    status: Status,
    code: Option<String>,
    text: String,
}

impl Source {
    /// Takes OpenAI or Anthropic chat messages, bare or under `messages`; one of FTA's scenarios; or one of ours.
    pub fn trace(&self) -> Result<Scenario, Error> {
        if !self.text.trim_start().starts_with(['[', '{']) {
            return match self.case()? {
                Some(Case::Scenario(scenario)) => Ok(*scenario),
                _ => Err(Error::in_file(&self.name, "this is not a trace", FORMS)),
            };
        }
        let json: Value = serde_json::from_str(&self.text).map_err(|error| {
            Error::in_file(&self.name, format!("bad JSON: {error}"), FORMS).at(error.line())
        })?;
        if json.get("tool_observation").is_some() {
            return self.parse::<FtaScenario>().map(Scenario::from);
        }
        let messages = json.as_array().or(json["messages"].as_array());
        messages
            .and_then(|messages| summarise(messages))
            .ok_or_else(|| Error::in_file(&self.name, "the trace holds no tool result", FORMS))
    }
}

/// A failure stands unless the same call was made again and succeeded.
fn summarise(messages: &[Value]) -> Option<Scenario> {
    let mut request = Vec::new();
    let mut calls = BTreeMap::new();
    let mut results: Vec<(String, Returned)> = Vec::new();
    for message in messages {
        let blocks = || message["content"].as_array().into_iter().flatten();
        for call in message["tool_calls"].as_array().into_iter().flatten() {
            let function = &call["function"];
            calls.insert(call["id"].to_string(), (&function["name"], text(&function["arguments"])));
        }
        for call in blocks().filter(|block| block["type"] == "tool_use") {
            calls.insert(call["id"].to_string(), (&call["name"], text(&call["input"])));
        }
        let own = matches!(message["role"].as_str(), Some("tool" | "function"))
            .then_some((message, &message["tool_call_id"]));
        let nested = blocks()
            .filter(|block| block["type"] == "tool_result")
            .map(|block| (block, &block["tool_use_id"]));
        for (result, id) in own.into_iter().chain(nested) {
            let (name, arguments) =
                calls.get(&id.to_string()).cloned().unwrap_or((&result["name"], String::new()));
            let returned = read_result(name.as_str().unwrap_or("the tool"), result);
            let call = format!("{} {arguments}", returned.tool);
            results.retain(|(earlier, was)| *earlier != call || was.status == Status::Success);
            results.push((call, returned));
        }
        if message["role"] == "user" {
            request.push(text(&message["content"]));
        }
    }
    let (_, main) =
        results.iter().rfind(|(_, result)| result.status != Status::Success).or(results.last())?;
    let any_succeeded = results.iter().any(|(_, result)| result.status == Status::Success);
    let mut scenario = Scenario::of_result(&request.join("\n"), "");
    scenario.tool.name.clone_from(&main.tool);
    let is_partial = main.status != Status::Success && any_succeeded;
    let (calls, texts): (Vec<&str>, Vec<&str>) =
        results.iter().map(|(call, result)| (&**call, &*result.text)).unzip();
    scenario.observation = Observation {
        status: if is_partial { Status::Partial } else { main.status },
        error_code: main.code.clone(),
        message: texts.join("\n"),
        metadata: [("calls".into(), calls.join("; ").into())].into(),
    };
    Some(scenario)
}

fn read_result(tool: &str, result: &Value) -> Returned {
    let text = text(&result["content"]);
    let (marked, body) = text.strip_prefix("tool_status=").map_or(("", text.as_str()), |rest| {
        rest.split_once(char::is_whitespace).unwrap_or((rest, ""))
    });
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    let fields = [&json["status"], &json["tool_status"], &result["status"]];
    let words = fields.into_iter().filter_map(Value::as_str).chain([marked]);
    let stated = words.map(str::to_ascii_lowercase).find_map(|word| match word.as_str() {
        "failed" | "failure" | "timeout" => Some(Status::Error),
        word => word.parse().ok().filter(|status| *status != Status::Success),
    });
    let is_error = result["is_error"] == true || Outcome::of_text(body) != Outcome::Ok;
    Returned {
        tool: tool.into(),
        status: stated.unwrap_or(if is_error { Status::Error } else { Status::Success }),
        code: json["error_code"].as_str().map(String::from),
        text,
    }
}

/// Content is a string, a list of blocks, or JSON.
fn text(content: &Value) -> String {
    match content {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(blocks) if blocks.iter().all(|block| block["type"].is_string()) => {
            Vec::from_iter(blocks.iter().filter_map(|block| block["text"].as_str())).join("\n")
        }
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Each call is to one tool, with these arguments and this result.
    fn status(calls: &[(&str, &str)]) -> Status {
        let turn = |(id, (arguments, result)): (usize, &(&str, &str))| {
            [
                json!({"role": "assistant", "tool_calls": [{"id": id, "function": {"name": "run", "arguments": arguments}}]}),
                json!({"role": "tool", "tool_call_id": id, "content": result}),
            ]
        };
        let messages = Vec::from_iter(calls.iter().enumerate().flat_map(turn));
        summarise(&messages).unwrap().observation.status
    }

    #[test]
    fn a_failure_is_known_by_its_status_its_body_or_its_first_word() {
        for (result, expected) in [
            ("12 passed, no errors", Status::Success),
            (r#"{"error": null, "exit_code": 0, "status": "shipped"}"#, Status::Success),
            (r#"{"status": "denied"}"#, Status::Denied),
            (r#"{"ok": false}"#, Status::Error),
            (r#"{"exit_code": 137}"#, Status::Error),
            ("tool_status=failed\nnothing came", Status::Error),
            ("TimeoutError: no answer", Status::Error),
        ] {
            assert_eq!(status(&[("{}", result)]), expected, "{result}");
        }
    }

    #[test]
    fn only_the_same_call_can_make_up_for_a_failure() {
        assert_eq!(status(&[("a", "Error: down"), ("a", "fine")]), Status::Success);
        assert_eq!(status(&[("a", "Error: down"), ("b", "fine")]), Status::Partial);
    }
}
