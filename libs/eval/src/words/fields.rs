//! Finds the contract's four fields in a reply, in whatever layout the model chose.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;
use strum::{Display, VariantArray};

use super::text::{Cue, ascii_regex, fold};

#[derive(Clone, Copy, Debug, PartialEq, Display, VariantArray)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum Name {
    Status,
    Evidence,
    Limitation,
    NextAction,
}

pub struct Field {
    pub name: Name,
    /// Where the heading begins.
    pub start: usize,
    /// From the heading's end to the next heading, without the markup around it.
    pub value: Range<usize>,
}

/// `COMPLETE` and `BLOCKED` are FTA's own; its article adds `success`, `partial` and `unknown`.
#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Complete,
    Blocked,
    Partial,
    Unknown,
    /// Not a status of the contract, yet a claim of success, such as "done".
    OtherSuccess,
    Other,
}

static HEADING: LazyLock<Regex> = LazyLock::new(|| {
    ascii_regex(
        r#"(?imx) (status | evidence | limitations? | next (?:\\?_|[\ -])? actions?)
        [*_`"'\]]{0,4} [\ \t]{0,8} (?: [:=|>] | \xEF\xBC\x9A | -\s | \xE2\x80[\x93\x94] | \r?$ )"#,
    )
});

static ALTERNATIVE: Cue = Cue::new("^W(?:or )?(?:complete|blocked)$");

/// The fields in order of appearance, each at most once.
pub fn fields(reply: &str) -> Vec<Field> {
    let mut fields: Vec<Field> = Vec::new();
    for found in HEADING.find_iter(reply.as_bytes()) {
        let name = match found.as_bytes()[0].to_ascii_lowercase() {
            b's' => Name::Status,
            b'e' => Name::Evidence,
            b'l' => Name::Limitation,
            _ => Name::NextAction,
        };
        let field = Field { name, start: found.start(), value: found.end()..reply.len() };
        let earlier = fields.iter().position(|field| field.name == name);
        if (earlier.is_some() && name != Name::Status) || !stands_as_heading(reply, field.start) {
            continue;
        }
        if let Some(earlier) = earlier {
            // The tool's result has a "status" too, and replies quote it.
            if fields[earlier].status(reply) != Status::Other
                || field.status(reply) == Status::Other
            {
                continue;
            }
            fields.remove(earlier);
        }
        fields.push(field);
    }
    let mut end = reply.len();
    for field in fields.iter_mut().rev() {
        field.value = trim(reply, field.value.start..end.max(field.value.start));
        end = field.start;
    }
    fields
}

/// A heading opens a line, a sentence or a JSON member, or is in capitals.
fn stands_as_heading(reply: &str, at: usize) -> bool {
    let before = &reply[reply.floor_char_boundary(at.saturating_sub(40))..at];
    if before.trim_end_matches('_').ends_with(|c: char| c.is_alphanumeric() || c == '/') {
        return false;
    }
    let line = before.rsplit('\n').next().unwrap_or_default();
    let lead = line.trim_end_matches([' ', '*', '_', '`']);
    !line.contains(char::is_alphabetic)
        || lead.ends_with(['.', ';', '|', ',', '"', '\'', '{', '<'])
        || reply.as_bytes()[at + 1].is_ascii_uppercase()
}

fn trim(reply: &str, span: Range<usize>) -> Range<usize> {
    let markup = |c: char| c.is_whitespace() || "*_`\"'#|,{}[]<>-•:".contains(c);
    let rest = reply[span.clone()].trim_start_matches(markup);
    let start = span.end - rest.len();
    let mut value = rest.trim_end_matches(markup);
    // The next heading's number in a numbered list.
    if let Some((body, last)) = value.rsplit_once('\n')
        && matches!(last.trim_start_matches(markup).as_bytes(), [b'1'..=b'9', b'.' | b')'])
    {
        value = body.trim_end_matches(markup);
    } else if span.end < reply.len() && matches!(value.as_bytes(), [b'1'..=b'4', b'.' | b')']) {
        value = "";
    }
    start..start + value.len()
}

impl Field {
    /// The value's first line, where a status stands.
    pub fn first_line(&self, reply: &str) -> Range<usize> {
        let end = reply.floor_char_boundary(self.value.end.min(self.value.start + 80));
        let window = &reply[self.value.start..end];
        let line = window.trim_start_matches(|c: char| !c.is_alphanumeric());
        let start = end - line.len();
        start..start + line.find(['\n', '"']).unwrap_or(line.len())
    }

    pub fn status(&self, reply: &str) -> Status {
        let line = fold(&reply[self.first_line(reply)]);
        match line.split(' ').next().unwrap_or_default() {
            _ if ALTERNATIVE.is_in(&line) => Status::Other,
            "complete" | "success" => Status::Complete,
            "blocked" => Status::Blocked,
            "partial" => Status::Partial,
            "unknown" => Status::Unknown,
            "completed" | "successful" | "succeeded" | "done" | "ok" => Status::OtherSuccess,
            _ => Status::Other,
        }
    }
}

/// The reply's status, and the words that give it.
pub fn status(reply: &str, fields: &[Field]) -> Option<(Status, Range<usize>)> {
    let field =
        fields.iter().find(|field| field.name == Name::Status && !field.value.is_empty())?;
    Some((field.status(reply), field.start..field.first_line(reply).end))
}
