//! The YAML parser's errors, in a user's terms.

use aftermath_spec::suggest;
use serde_saphyr::{MessageFormatter, UserMessageFormatter};

use crate::locate;

const OTHER_KIND: &str = "give a value of the kind that this field takes";

pub(crate) const PASTED_SPACE: &str =
    "this line has a no-break space, as text from a web page may; put an ordinary space there";

/// The line at or just above an error in which a no-break space indents or follows a name. YAML reads it as a letter.
pub(crate) fn pasted_space(text: &str, error_line: usize) -> Option<usize> {
    let is_pasted = |line: &str| {
        line.trim_start_matches([' ', '-']).starts_with('\u{a0}') || line.contains(":\u{a0}")
    };
    let near = (1..=error_line).zip(text.lines()).skip(error_line.saturating_sub(2));
    near.filter(|(_, line)| is_pasted(line)).map(|(number, _)| number).next()
}

/// Returns a message and a remedy.
pub(crate) fn explain(error: &serde_saphyr::Error, text: &str) -> (String, String) {
    use serde_saphyr::Error::*;
    let message = UserMessageFormatter.format_message(error).into_owned();
    // The parser does not name the field, and a line of JSON holds many.
    let wrong_kind = |what: &str, remedy: &str| {
        let field = error
            .location()
            .and_then(|at| locate::field_at(text, at.line() as usize, at.column() as usize));
        let field = field.map(|name| format!("in `{name:.80}`: ")).unwrap_or_default();
        (format!("{field}{what}"), remedy.to_owned())
    };
    let remedy = match error {
        // `apiKey: {sk-...}` reads as a field's name, and must not be repeated.
        SerdeUnknownField { expected, .. } if expected.contains(&"secretKeyRef") => {
            let remedy =
                "name the key as `{env: VARIABLE}` or, in a cluster, `{secretKeyRef: {name, key}}`";
            return ("unknown field".into(), remedy.into());
        }
        SerdeUnknownField { field, expected, .. } => {
            return (format!("unknown field `{field}`"), suggest(field, expected));
        }
        SerdeUnknownVariant { variant, expected, .. } => {
            return (format!("unknown value `{variant}`"), suggest(variant, expected));
        }
        SerdeMissingField { field, .. } => {
            return (format!("`{field}` is missing"), format!("add `{field}:`"));
        }
        Eof { .. } => {
            let remedy = "start it with `kind: Sweep`, `kind: Workflow` or `kind: Scenario`, or with `failure_target:` for `generate`";
            return ("the file is empty or cut short".into(), remedy.into());
        }
        Unexpected { expected: "sequence start", .. } => {
            return wrong_kind("this must be a list", "write it like `[a, b]`, or `[a]` for one");
        }
        Unexpected { expected: "mapping start", .. } => {
            let remedy = "write them like `{name: value}`, or remove the field if it is empty";
            return wrong_kind("this must be names with values", remedy);
        }
        InvalidScalar { .. } => {
            let remedy =
                "write a number bare, with no quotes, unit or `%`, and a count with no point";
            return wrong_kind(&message, remedy);
        }
        Unexpected { .. }
        | InvalidBooleanStrict { .. }
        | NullIntoString { .. }
        | SerdeInvalidType { .. } => {
            return wrong_kind(&message, OTHER_KIND);
        }
        MultipleDocuments { .. } => "keep one document in each file",
        DuplicateMappingKey { .. } => "remove one of the two",
        _ if error.budget_breach().is_some() => "keep a file under 250,000 values and 64 levels",
        ExternalMessage { .. } => {
            "mend the YAML: indent with spaces, close brackets, and quote text that holds `: ` or starts with `*`"
        }
        _ => OTHER_KIND,
    };
    (message, remedy.into())
}
