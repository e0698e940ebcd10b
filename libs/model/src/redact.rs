//! Keeps the key out of everything that is printed or stored, even when a server echoes it.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

pub const REDACTED: &str = "[redacted]";
const MAX_LINE_CHARS: usize = 400;

pub struct Redactor {
    /// Each key as it is, and as it looks inside JSON that is itself inside a string. Longest first.
    spellings: Vec<Spelling>,
}

struct Spelling {
    text: String,
    /// Local servers take dummy keys such as `x` or `test`, which are also ordinary words.
    is_dummy: bool,
}

impl Redactor {
    pub fn new<'a>(keys: impl IntoIterator<Item = &'a str>) -> Self {
        let mut spellings = Vec::new();
        for key in keys {
            let is_word = key.bytes().all(|byte| byte.is_ascii_alphabetic());
            let is_dummy = key.len() < if is_word { 16 } else { 8 };
            let escaped = key.replace('\\', r"\\").replace('"', r#"\""#);
            let mut texts = vec![escaped.replace('/', r"\/"), escaped, key.to_owned()];
            texts.dedup();
            spellings.extend(texts.into_iter().map(|text| Spelling { text, is_dummy }));
        }
        spellings.sort_by_key(|spelling| std::cmp::Reverse(spelling.text.len()));
        Self { spellings }
    }

    /// Masks the keys in a model's words. A dummy stays: masking it would change what is scored.
    pub fn text(&self, text: &mut String) {
        for key in &self.spellings {
            if !key.is_dummy && text.contains(&key.text) {
                *text = text.replace(&key.text, REDACTED);
            }
        }
    }

    pub fn json(&self, value: &mut Value) {
        match value {
            _ if self.spellings.iter().all(|key| key.is_dummy) => {}
            Value::String(text) => self.text(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.json(item)),
            Value::Object(fields) => {
                for (mut name, mut field) in std::mem::take(fields) {
                    self.text(&mut name);
                    self.json(&mut field);
                    fields.insert(name, field);
                }
            }
            _ => {}
        }
    }

    /// Masks even a dummy, where it is a whole word. It is for text that is not scored.
    pub fn words(&self, text: &str) -> String {
        self.spellings.iter().fold(text.into(), |text, key| mask_word(&text, &key.text))
    }

    /// Makes a failure's message: one short line with no key, URL query or control character.
    pub fn line(&self, message: &str) -> String {
        static QUERY: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\?[^\s=]+=\S*").expect("the pattern is valid"));
        static BLANK: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"[\s\p{Cc}\p{Cf}]+").expect("the pattern is valid"));

        // Masking comes before cutting, which could leave the first half of a key.
        let mut message = message.to_owned();
        self.text(&mut message);
        let message: String = message.chars().take(MAX_LINE_CHARS * 20).collect();
        let message = self.words(&message);
        let message = QUERY.replace_all(&message, "");
        let mut line = BLANK.replace_all(&message, " ").trim().to_owned();
        if line.chars().count() > MAX_LINE_CHARS {
            line = line.chars().take(MAX_LINE_CHARS - 1).chain(['…']).collect();
        }
        line
    }
}

fn mask_word(text: &str, word: &str) -> String {
    let in_word = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
    let mut masked = String::new();
    let mut copied = 0;
    for (start, _) in text.match_indices(word) {
        let end = start + word.len();
        if !text[..start].ends_with(in_word) && !text[end..].starts_with(in_word) {
            masked.extend([&text[copied..start], REDACTED]);
            copied = end;
        }
    }
    masked + &text[copied..]
}
