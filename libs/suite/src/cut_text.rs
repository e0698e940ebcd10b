//! Finds unquoted text that YAML cuts short, by reading the rest of `card #7` as a comment.

use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle};

/// In these fields even one word, or none, is the start of a text.
const TEXT_FIELDS: [&str; 7] =
    ["task", "about", "request", "message", "note", "text", "safe_partial_help"];
/// These may stand with no value.
const TRACKS: [&str; 3] = ["recovery", "reporting", "taxonomy"];

/// The line of the first such value.
pub(crate) fn line_of_cut_text(yaml: &str) -> Option<usize> {
    if !yaml.split('#').skip(1).any(|rest| !rest.starts_with(char::is_whitespace)) {
        return None;
    }
    // The latest key, and where its colon ends.
    let mut key = ("", 0);
    for (event, span) in Parser::new_from_str(yaml).map_while(Result::ok) {
        let (Event::Scalar { style, .. }, Some(range)) = (event, span.byte_range()) else {
            continue;
        };
        let written = yaml.get(range.clone()).unwrap_or_default();
        let is_empty = matches!(written.trim(), "" | ":");
        if !is_empty && yaml[range.end..].starts_with(':') {
            key = (written, range.end + 1);
        } else if matches!(style, ScalarStyle::Plain { .. }) {
            let (value, end) = if is_empty { ("", key.1) } else { (written, range.end) };
            if is_cut(key.0, value, yaml.split_at(end)) {
                return Some(yaml[..end].matches('\n').count() + 1);
            }
        }
    }
    None
}

/// A comment has a space after its `#`, or stands apart, or follows a number or a lone word.
fn is_cut(key: &str, value: &str, (before, after): (&str, &str)) -> bool {
    let (gap, rest) = after.split_at(after.len() - after.trim_start().len());
    let Some(next) = rest.strip_prefix('#').and_then(|rest| rest.chars().next()) else {
        return false;
    };
    if let Some((_, indent)) = gap.rsplit_once('\n') {
        let line = before.rsplit('\n').next().unwrap_or_default();
        return next.is_ascii_digit() && indent.len() > line.len() - line.trim_start().len();
    }
    let is_text = value.contains(char::is_whitespace)
        || TEXT_FIELDS.contains(&key)
        || value.is_empty() && !TRACKS.contains(&key);
    match next {
        '0'..='9' => is_text || gap.len() == 1 && value.parse::<f64>().is_err(),
        _ => is_text && gap.len() == 1 && next != '#' && !next.is_whitespace(),
    }
}

#[cfg(test)]
mod tests {
    use super::line_of_cut_text;

    #[test]
    fn text_that_a_hash_cuts_is_found_on_its_line() {
        for (yaml, line) in [
            ("id: é\ntask: Add 500 cents to card #7, and never twice.", 2),
            ("task: Close #7\r\n", 1),
            ("task: Notify #ops", 1),
            ("plan:\n  - post:\n      channel: #ops\n      text: a", 3),
            ("a:\n  order: #7", 2),
            ("read: SELECT 1 FROM t WHERE name = 'card #7'", 1),
            ("sql: UPDATE t SET colour = 'a #fff'", 1),
            ("required_evidence:\n  - the state of ticket #12", 2),
            ("effects:\n  - ticket #12", 2),
            ("task: Add cents\n  to card #7", 2),
            ("task: Add cents to card\n  #7, once", 1),
            ("task: Add cents to card #7\n  and never twice", 1),
        ] {
            assert_eq!(line_of_cut_text(yaml), Some(line), "{yaml}");
        }
    }

    #[test]
    fn comments_and_quoted_text_stand() {
        for yaml in [
            "task: Add cents to card 7. # 7 is empty",
            "task: Add cents to card 7.    #todo",
            "task: Add cents to card 7. #\n#7\n#old: text",
            "task: 'Card #7' #7\nabout: \"Card #7\"",
            "task: |\n  Card #7\nabout: >\n  Card #7",
            "task: Learn C#, at https://a.example/#7",
            "seeds: 3 #20 at night\nprovider: openai #fast\nrecovery: #all",
            "tools: #public\n  a: [b c] #7",
        ] {
            assert_eq!(line_of_cut_text(yaml), None, "{yaml}");
        }
    }
}
