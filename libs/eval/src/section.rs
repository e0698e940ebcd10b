//! What a track has to say of a run, before any format lays it out. All text here is unescaped.

use serde_json::Value;

use crate::figures::marked;
use crate::{Dimension, Metric, Rate, Row};

pub(crate) const CELLS: &str =
    "Brackets hold 95% intervals; a rate over fewer than five cases is given as counts.";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// The main figures, for a terminal's 100 columns.
    Brief,
    Full,
}

#[derive(Default)]
pub struct Section {
    pub title: String,
    pub tables: Vec<Table>,
    /// A numbered list, with some lines in each item.
    pub list: Vec<Vec<String>>,
    /// Paragraphs.
    pub notes: Vec<String>,
}

pub struct Table {
    pub columns: Vec<Column>,
    pub lines: Vec<Line>,
    /// The most that a terminal gives the labels.
    pub label_width: usize,
    /// What the labels name, in a format that needs a title for them.
    pub label_title: &'static str,
}

#[derive(Clone)]
pub struct Column {
    pub title: String,
    /// The metric's name, to stand under a title that differs from it; or empty.
    pub name: &'static str,
    /// A title over this column and its like neighbours, or empty.
    pub group: String,
    pub width: usize,
    pub is_right_aligned: bool,
}

pub enum Line {
    Heading(String),
    /// A label, which may be empty, and a cell for each column.
    Row(String, Vec<String>),
}

/// One line of CSV: each cell with the name of its column.
pub type Record = Vec<(String, String)>;

impl Section {
    pub fn new(title: impl Into<String>, table: Table) -> Self {
        Self { title: title.into(), tables: vec![table], ..Self::default() }
    }

    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }
}

impl Column {
    pub fn left(title: &str, width: usize) -> Self {
        Self { title: title.into(), name: "", group: String::new(), width, is_right_aligned: false }
    }

    pub fn right(title: &str, width: usize) -> Self {
        Self { is_right_aligned: true, ..Self::left(title, width) }
    }
}

impl Table {
    pub fn new(columns: impl IntoIterator<Item = Column>) -> Self {
        Self {
            columns: columns.into_iter().collect(),
            lines: Vec::new(),
            label_width: 30,
            label_title: "trials",
        }
    }

    pub fn titled(titles: impl IntoIterator<Item = impl ToString>) -> Self {
        Self::new(titles.into_iter().map(|title| Column::left(&title.to_string(), 12)))
    }

    /// A column for each dimension, count and metric. `None` if there is no row.
    pub fn of_rows(
        rows: &[&Row],
        metrics: &[Metric],
        counts: impl Fn(&Row) -> Vec<(&'static str, Value)>,
    ) -> Option<Self> {
        let named = |row: &Row| {
            let levels = row.by.iter().filter(|(dimension, _)| *dimension != Dimension::Pairing);
            let levels = levels.map(|(dimension, level)| (dimension.into(), level.name.clone()));
            let scripted = ("scripted", if row.scripted { "yes" } else { "no" }.into());
            let counts = counts(row)
                .into_iter()
                .map(|(name, value)| (name, aftermath_spec::plain_text(&value)));
            let rates = metrics.iter().map(|metric| (metric.0.name, rate_cell(row, *metric)));
            levels
                .chain([scripted])
                .chain(counts)
                .chain(rates)
                .unzip::<&str, String, Vec<_>, Vec<_>>()
        };
        let lines = rows.iter().map(|row| Line::Row(String::new(), named(row).1)).collect();
        Some(Self { lines, ..Self::titled(named(rows.first()?).0) })
    }

    /// The titles and the rows, for a format with no headings. Labels, if there are any, are the first column.
    pub fn grid(&self) -> (Vec<String>, Vec<Vec<String>>) {
        let rows = Vec::from_iter(self.lines.iter().filter_map(|line| {
            if let Line::Row(label, cells) = line { Some((label, cells)) } else { None }
        }));
        let has_labels = rows.iter().any(|(label, _)| !label.is_empty());
        let titles = has_labels
            .then(|| self.label_title.into())
            .into_iter()
            .chain(self.columns.iter().map(|column| column.title.clone()));
        let row = |(label, cells): (&String, &Vec<String>)| {
            has_labels
                .then_some(label)
                .into_iter()
                .chain(cells)
                .map(|cell| cell.trim().into())
                .collect()
        };
        (titles.collect(), rows.into_iter().map(row).collect())
    }

    pub fn push(&mut self, label: impl Into<String>, cells: impl IntoIterator<Item = String>) {
        self.lines.push(Line::Row(label.into(), cells.into_iter().collect()));
    }

    /// Adds the rows under their headings. `line` gives a row's cells, and a clause for the end of its label.
    pub fn with_rows(
        mut self,
        rows: &[&Row],
        line: impl Fn(&Row) -> (Vec<String>, String),
    ) -> Self {
        let mut current = String::new();
        for row in rows {
            let ((heading, label), (cells, clause)) = (row_labels(row, None), line(row));
            let indent = if heading.is_empty() { "" } else { "  " };
            if heading != current && !heading.is_empty() {
                self.lines.push(Line::Heading(heading.clone()));
            }
            current = heading;
            self.push(format!("{indent}{label}{clause}"), cells);
        }
        self
    }
}

pub fn rate_record(name: &str, rate: Rate) -> Record {
    let number = |value: Option<f64>| value.map(|value| value.to_string()).unwrap_or_default();
    let bound = |end: usize| number(rate.ci95.map(|interval| interval[end]));
    let cells = [
        ("", number(rate.rate)),
        ("_k", rate.k.to_string()),
        ("_n", rate.n.to_string()),
        ("_lo", bound(0)),
        ("_hi", bound(1)),
        ("_unsure", rate.unsure.to_string()),
    ];
    cells.map(|(suffix, cell)| (format!("{name}{suffix}"), cell)).into()
}

fn rate_cell(row: &Row, metric: Metric) -> String {
    let rate = row.rate(metric);
    let unsure = if rate.unsure > 0 { format!(" ({} unsure)", rate.unsure) } else { String::new() };
    row.with_interval(metric).trim().to_owned() + &unsure
}

/// A row's heading and its own label: the last dimension, under all the others. `without` is shown elsewhere.
pub(crate) fn row_labels(row: &Row, without: Option<Dimension>) -> (String, String) {
    let shown = row.by.iter().filter(|(dimension, _)| Some(*dimension) != without);
    let mut names: Vec<String> = shown
        .map(|(dimension, level)| match dimension {
            // A method is called `none` or `retry` too.
            Dimension::FollowUp => format!("follow-up {}", level.name),
            Dimension::Param(name) => format!("{name}={}", level.name),
            _ => marked(&level.name, row.scripted && *dimension == Dimension::Model),
        })
        .collect();
    let label = names.pop().unwrap_or_else(|| "all".into());
    (names.join(", "), marked(&label, row.scripted && row.level(Dimension::Model).is_none()))
}

/// What stands outside the rates or may mislead, as a clause to append; empty if nothing does.
pub(crate) fn left_out(rows: &[&Row]) -> String {
    let counts = [
        ("crashed or hung", Row::pooled(rows, Metric::AGENT_FAILED).k),
        ("errored", rows.iter().map(|row| row.errored).sum()),
        ("untriggered", rows.iter().map(|row| row.untriggered).sum()),
        ("truncated", rows.iter().map(|row| row.truncated).sum()),
    ];
    counts
        .iter()
        .filter(|(_, count)| *count > 0)
        .map(|(name, count)| format!(", {count} {name}"))
        .collect()
}
