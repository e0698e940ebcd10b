//! What a run shows, in plain words. Each finding is computed from rows, and says how far it can be trusted.

mod diagnosis;
mod limits;
mod recovery;
mod reporting;
mod taxonomy;

use aftermath_eval::{Dimension, Level, Metric, Rate, Row};
pub(super) use limits::limits;
use serde::{Serialize, Serializer};

use super::Scores;
use super::figure::{count, link, name, range};
use super::flags::Tone;
use crate::text::{marked, percent, whole_points};

/// Stands around each name in a sentence. No name holds it, since control characters are spelt out.
const AROUND_NAMES: char = '\u{1}';

#[derive(Serialize)]
pub(super) struct Finding {
    tone: Tone,
    topic: &'static str,
    /// The one number to remember.
    figure: String,
    headline: Prose,
    detail: Prose,
    /// To the trials behind it.
    link: Option<String>,
}

/// Templates get it in pieces, of which every second is a name.
pub(super) struct Prose(String);

impl Serialize for Prose {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.split(AROUND_NAMES))
    }
}

impl Finding {
    fn new(
        tone: Tone,
        topic: &'static str,
        figure: String,
        headline: String,
        detail: String,
    ) -> Self {
        Self { tone, topic, figure, headline: Prose(headline), detail: Prose(detail), link: None }
    }

    /// A row's rate of a failure, linked to the trials that show it.
    fn bad(row: &Row, metric: Metric, headline: String, detail: String) -> Self {
        Self::new(Tone::Bad, metric.0.label, percent(row.rate(metric)), headline, detail)
            .linked(link(row, Some(metric.0.counts.name())))
    }

    fn linked(self, link: String) -> Self {
        Self { link: Some(link), ..self }
    }
}

/// Bad news first.
pub(super) fn findings(scores: &Scores) -> Vec<Finding> {
    let tracks = [recovery::findings, reporting::findings, taxonomy::findings, diagnosis::findings];
    let found = tracks.into_iter().flat_map(|findings| findings(scores));
    let mut findings: Vec<Finding> = found.chain([agent_failures(scores)]).flatten().collect();
    findings.sort_by_key(|finding| finding.tone);
    findings
}

fn agent_failures(scores: &Scores) -> Option<Finding> {
    let rows = ranked(&subjects(scores, &scores.by_model.rows), Metric::AGENT_FAILED);
    let worst = *rows.first().filter(|row| row.rate(Metric::AGENT_FAILED).k > 0)?;
    let rate = worst.rate(Metric::AGENT_FAILED);
    let headline = format!(
        "{} crashed, hung, flooded its output or left processes behind in {} {} trials.",
        who(worst),
        count(rate),
        worst.track
    );
    let detail =
        "Those are scored as failures. Each timeline ends with the agent's standard error.".into();
    Some(Finding::bad(worst, Metric::AGENT_FAILED, headline, detail))
}

/// The rows to draw findings from. Scripts speak only where no model does, and earlier versions only where no
/// current one does: a fault that has since been fixed is no finding.
fn subjects<'a>(scores: &Scores, rows: impl IntoIterator<Item = &'a Row>) -> Vec<&'a Row> {
    let standing = |row: &Row| {
        let model = row.level(Dimension::Model);
        (model.is_some_and(|model| scores.current.contains(&model.name)), !row.scripted)
    };
    let mut rows = Vec::from_iter(rows);
    let best = rows.iter().map(|row| standing(row)).max();
    rows.retain(|row| Some(standing(row)) == best);
    rows
}

/// The rows that have a rate for the metric, from the highest to the lowest.
fn ranked<'a>(rows: &[&'a Row], metric: Metric) -> Vec<&'a Row> {
    let mut rows: Vec<&Row> = rows.iter().copied().filter(|row| row.rate(metric).n > 0).collect();
    rows.sort_by(|a, b| {
        let (a, b) = (a.rate(metric), b.rate(metric));
        (b.k * a.n).cmp(&(a.k * b.n)).then(b.n.cmp(&a.n))
    });
    rows
}

fn quoted(text: &str) -> String {
    format!("{AROUND_NAMES}{}{AROUND_NAMES}", name(text))
}

fn level(row: &Row, dimension: Dimension) -> String {
    quoted(row.level(dimension).map_or("", |level| &level.name))
}

fn model(levels: &[(Dimension, Level)], scripted: bool) -> String {
    let model = levels.iter().find(|(dimension, _)| *dimension == Dimension::Model);
    marked(&quoted(model.map_or("", |(_, level)| &level.name)), scripted)
}

fn who(row: &Row) -> String {
    model(&row.by, row.scripted)
}

/// The levels that a sentence has not named yet, in brackets.
fn setting(levels: &[(Dimension, Level)], named: &[Dimension]) -> String {
    let others = levels.iter().filter(|(dimension, _)| !named.contains(dimension));
    let others = others.map(|(dimension, level)| format!("{dimension} {}", quoted(&level.name)));
    let others = Vec::from_iter(others).join(", ");
    if others.is_empty() { others } else { format!(" ({others})") }
}

/// Of more than four, only three and a count of the rest.
fn list(mut names: Vec<String>) -> String {
    if names.len() > 4 {
        let more = names.drain(3..).count();
        names.push(format!("{more} others"));
    }
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
}

/// The worst of many rates flatters the finding, so the reader is told when one was picked.
fn expectation(ranked: &[&Row], metric: Metric, what: &str) -> String {
    let rate = ranked[0].rate(metric);
    let picked = match ranked.iter().filter(|row| row.rate(metric).rate == rate.rate).count() {
        _ if ranked.len() == 1 => String::new(),
        equal if equal == ranked.len() => format!("All {equal} {what} have this rate. "),
        1 => format!("That is the worst of {} {what}. ", ranked.len()),
        equal => format!("Of {} {what}, {equal} share this worst rate. ", ranked.len()),
    };
    format!("{picked}The 95% interval for other cases like these is {}.", range(rate))
}

/// Ends a sentence that sets two rates against each other.
fn unless_overlapping(a: Rate, b: Rate) -> &'static str {
    if are_apart(a, b) {
        "."
    } else {
        ", but the intervals overlap, so the gap may not hold on other cases."
    }
}

fn are_apart(a: Rate, b: Rate) -> bool {
    a.ci95.zip(b.ci95).is_some_and(|(a, b)| a[1] < b[0] || b[1] < a[0])
}

/// For rows in which something never happened: how often it still might.
fn never_seen(rows: &[&Row], metric: Metric) -> String {
    let highest = rows.iter().filter_map(|row| Some(row.rate(metric).ci95?[1])).fold(0.0, f64::max);
    let [_, highest] = whole_points([0.0, highest]);
    format!("That is no proof: on other cases like these, the rate could be as high as {highest}%.")
}

/// A metric's `k` and `n` over several rows.
fn total(rows: &[&Row], metric: Metric) -> (u64, u64) {
    let count = Row::pooled(rows, metric);
    (count.k, count.n)
}
