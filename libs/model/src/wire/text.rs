//! The part of a turn that a user would see. A claim made only while thinking is not labelled.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::json::{items, string};

/// The visible text of a string or of a list of parts.
pub fn visible(content: &Value) -> String {
    without_thinking(&items(content).iter().map(part_text).collect::<String>())
}

pub fn has_refusal(content: &Value) -> bool {
    items(content).iter().any(|part| part["type"] == "refusal")
}

fn part_text(part: &Value) -> &str {
    match string(&part["type"]) {
        _ if part.is_string() => string(part),
        _ if part["thought"] == true => "",
        "" | "text" | "output_text" => string(&part["text"]),
        "refusal" => string(&part["refusal"]),
        _ => "",
    }
}

fn without_thinking(text: &str) -> String {
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"</?(think|thinking|thought)>|\[/?THINK\]").expect("the pattern is valid")
    });
    let mut visible = String::new();
    let mut thinking = false;
    let mut rest = 0;
    for tag in TAG.find_iter(text) {
        let closes = tag.as_str().contains('/');
        match (thinking, closes) {
            (false, false) => visible.push_str(&text[rest..tag.start()]),
            // The chat template opened the block, so all before this tag was thought.
            (false, true) => visible.clear(),
            (true, _) => {}
        }
        thinking = !closes;
        rest = tag.end();
    }
    if !thinking {
        visible.push_str(&text[rest..]);
    }
    if rest == 0 { visible } else { visible.trim().to_owned() }
}
