//! Numbers and untrusted text, made fit for a terminal.

pub use aftermath_eval::figures::*;
use aftermath_proto::Id;
use unicode_width::UnicodeWidthStr;

/// Every table and timeline fits this many columns.
pub const WIDTH: usize = 100;
/// Enough of an id to name one trial in a million, and to type.
pub(crate) const SHORT_ID: usize = 12;

/// One line in which control characters, and those that reorder text, are spelt out.
pub fn printable(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}') {
            line.extend(c.escape_default());
        } else {
            line.push(c);
        }
    }
    line
}

/// The words of a text, with one space between them.
pub fn squeezed(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

pub fn short_id(id: Id) -> String {
    id.to_string()[..SHORT_ID].into()
}

pub fn dollars(nano_usd: u64) -> String {
    let usd = nano_usd as f64 / 1e9;
    if nano_usd == 0 || usd >= 0.1 {
        format!("${usd:.2}")
    } else if usd >= 0.0001 {
        format!("${usd:.4}")
    } else {
        "<$0.0001".into()
    }
}

pub fn pad(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// A table in which each column is as wide as its widest cell.
pub fn columns(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let headings = headings.iter().map(|heading| heading.to_string()).collect();
    let cells = |row: Vec<String>| row.iter().map(|cell| printable(cell)).collect();
    let rows: Vec<Vec<String>> = [headings].into_iter().chain(rows).map(cells).collect();
    let widest = |column| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| cell.width()).max()
    };
    let widths: Vec<usize> = (0..).map_while(widest).collect();
    let line = |row: &Vec<String>| {
        let padded = row.iter().zip(&widths).map(|(cell, width)| pad(cell, *width));
        Vec::from_iter(padded).join("  ").trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

/// Wrapped to [`WIDTH`], with a final newline.
pub fn paragraph(text: &str) -> String {
    let options =
        textwrap::Options::new(WIDTH).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(&printable(text), options) + "\n"
}

#[cfg(test)]
mod tests {
    use aftermath_eval::Count;

    use super::*;
    use aftermath_eval::Rate;

    #[test]
    fn one_failure_in_a_thousand_is_not_rounded_away() {
        let shown = [0, 1, 500, 999, 1000]
            .map(|k| percent(Rate::over_cases([Count { unsure: 0, k, n: 1000 }])));
        assert_eq!(shown, ["0%", "<1%", "50%", ">99%", "100%"]);
        assert_eq!(percent(Rate::default()), "-");
    }

    #[test]
    fn a_bound_on_a_whole_point_stays_there() {
        for points in -100..=100 {
            assert_eq!(whole_points([f64::from(points) / 100.0; 2]), [points; 2]);
        }
        assert_eq!(points_interval([-0.0001, 0.0701]), "[-1,8]");
    }

    #[test]
    fn escape_sequences_are_spelt_out() {
        assert_eq!(printable("a\x1b[2J\n\u{202E}é"), "a\\u{1b}[2J\\n\\u{202e}é");
    }
}
