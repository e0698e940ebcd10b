//! `--format markdown`: a table for each track, for a pull request or a document.

use aftermath_eval::section::{Detail, Section, Table};
use aftermath_eval::{Summary, TrackDefinition, tracks};

use crate::text::printable;

/// Every figure that the tracks have.
pub(crate) fn sections(summary: &Summary) -> impl Iterator<Item = String> {
    let is_asked = |track: &&dyn TrackDefinition| {
        summary.shown.is_empty() || summary.shown.iter().any(|own| own.belongs_to(track.track()))
    };
    tracks::all()
        .filter(is_asked)
        .flat_map(|track| track.sections(summary, Detail::Full))
        .map(section)
}

pub(crate) fn section(Section { title, tables, list, notes }: Section) -> String {
    let item = |lines: &Vec<String>| {
        format!("1. {}\n", Vec::from_iter(lines.iter().map(|line| escape(line))).join("\n   - "))
    };
    let blocks = [format!("## {}\n", escape(&title))].into_iter().chain(tables.iter().map(table));
    let blocks = blocks.chain(list.iter().map(item));
    Vec::from_iter(blocks.chain(notes.iter().map(|note| escape(note) + "\n"))).join("\n")
}

fn table(table: &Table) -> String {
    // Brackets that hold only an interval cannot make a link.
    let cell = |text: &String| {
        if text.replace(" unsure", "").contains(|c: char| !"0123456789%?.,+-/ [()]".contains(c))
            || text.contains("](")
        {
            escape(text)
        } else {
            text.clone()
        }
    };
    let (titles, rows) = table.grid();
    header(titles) + &String::from_iter(rows.iter().map(|row| line(row.iter().map(cell).collect())))
}

pub(crate) fn header(names: Vec<String>) -> String {
    let rule = vec!["---".to_owned(); names.len()];
    line(names) + &line(rule)
}

/// The cells must be escaped already.
pub(crate) fn line(cells: Vec<String>) -> String {
    format!("| {} |\n", cells.join(" | "))
}

pub(crate) fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in printable(text).chars() {
        match c {
            '<' => escaped.push_str("&lt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '@' | '#' => {
                escaped.extend(['\\', c])
            }
            _ => escaped.push(c),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    #[test]
    fn markup_stays_text() {
        assert_eq!(super::escape("a|b <img> [x](y)\n"), "a\\|b &lt;img> \\[x\\](y)\\\\n");
    }
}
