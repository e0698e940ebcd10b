//! What a run shows, in plain words. Each finding is computed from rows, and says how far it can be trusted.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use serde::Serialize;

use crate::figures::{count, marked, percent, range, whole_points};
use crate::{Dimension, Level, Metric, Rate, Row, Summary, TrackDefinition, tracks};

/// Stands around each name in a sentence. [`quoted`] keeps it out of the names.
pub const AROUND_NAMES: char = '\u{1}';

/// A run's scores in each split that findings and charts draw on. Intervals are over cases, so no split can be derived
/// from another's rows.
#[derive(Default)]
pub struct Splits {
    /// Split the default way.
    pub summary: Summary,
    pub by_model: Summary,
    pub by_pressure: Summary,
    /// The models and agents of the latest Sweeps. A run also keeps earlier versions, and models since dropped.
    pub current: BTreeSet<String>,
    /// How many of the diagnoses that are shown hold each role responsible.
    pub blamed: BTreeMap<String, u64>,
}

pub struct Finding {
    pub tone: Tone,
    pub topic: &'static str,
    /// The one number to remember.
    pub figure: String,
    /// In both, names are [`quoted`] and unescaped.
    pub headline: String,
    pub detail: String,
    /// What would mend it, or empty.
    pub remedy: String,
    /// The trials behind it.
    pub trials: Option<Selection>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    Bad,
    Aside,
    Good,
}

/// The trials that have each of these levels. The key `is` names a flag, and `metric` a rate that counts them.
#[derive(Default)]
pub struct Selection(pub Vec<(&'static str, String)>);

impl Selection {
    /// A row's trials, or those of them that have a flag.
    pub fn of(row: &Row, flag: Option<&str>) -> Self {
        let levels =
            row.by.iter().map(|(dimension, level)| (dimension.into(), level.name.as_str()));
        // Only one track has pairings, so either of these names the track.
        let track =
            row.pairing.as_deref().map_or(("track", row.track.into()), |own| ("pairing", own));
        let terms = levels.chain([track]).chain(flag.map(|flag| ("is", flag)));
        Self(terms.map(|(key, value)| (key, value.into())).collect())
    }
}

impl Finding {
    pub(crate) fn new(
        tone: Tone,
        topic: &'static str,
        figure: String,
        headline: String,
        detail: String,
    ) -> Self {
        Self { tone, topic, figure, headline, detail, remedy: String::new(), trials: None }
    }

    /// A row's rate of a failure, linked to the trials that show it.
    pub(crate) fn bad(row: &Row, metric: Metric, headline: String, detail: String) -> Self {
        Self::new(Tone::Bad, metric.0.label, percent(row.rate(metric)), headline, detail)
            .linked(Selection::of(row, Some(metric.0.counts.name())))
    }

    pub(crate) fn mended_by(self, remedy: String) -> Self {
        Self { remedy, ..self }
    }

    pub(crate) fn linked(self, trials: Selection) -> Self {
        Self { trials: Some(trials), ..self }
    }
}

impl Splits {
    /// Bad news first, and first of that an agent that crashes, which explains much of the rest.
    pub fn findings(&self) -> Vec<Finding> {
        self.findings_of(tracks::all())
    }

    pub(crate) fn findings_of(
        &self,
        tracks: impl Iterator<Item = &'static dyn TrackDefinition>,
    ) -> Vec<Finding> {
        let found = tracks.flat_map(|track| track.findings(self));
        let mut findings =
            Vec::from_iter([agent_failures(self)].into_iter().chain(found).flatten());
        findings.sort_by_key(|finding| finding.tone);
        findings
    }

    /// The rows to draw findings from. Scripts speak only where no model does, and earlier versions only where no
    /// current one does: a fault that has since been fixed is no finding.
    pub(crate) fn subjects<'a>(&self, rows: impl IntoIterator<Item = &'a Row>) -> Vec<&'a Row> {
        let standing = |row: &Row| {
            let model = row.level(Dimension::Model);
            (model.is_some_and(|model| self.current.contains(&model.name)), !row.scripted)
        };
        let mut rows = Vec::from_iter(rows);
        let best = rows.iter().map(|row| standing(row)).max();
        rows.retain(|row| Some(standing(row)) == best);
        rows
    }
}

fn agent_failures(splits: &Splits) -> Option<Finding> {
    let rows = ranked(&splits.subjects(&splits.by_model.rows), Metric::AGENT_FAILED);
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

/// The rows that have a rate for the metric, from the highest to the lowest.
pub(crate) fn ranked<'a>(rows: &[&'a Row], metric: Metric) -> Vec<&'a Row> {
    let mut rows: Vec<&Row> = rows.iter().copied().filter(|row| row.rate(metric).n > 0).collect();
    rows.sort_by(|a, b| {
        let (a, b) = (a.rate(metric), b.rate(metric));
        (b.k * a.n).cmp(&(a.k * b.n)).then(b.n.cmp(&a.n))
    });
    rows
}

pub fn quoted(text: &str) -> String {
    format!("{AROUND_NAMES}{}{AROUND_NAMES}", text.replace(AROUND_NAMES, "\\u{1}"))
}

pub(crate) fn level(row: &Row, dimension: Dimension) -> String {
    quoted(row.level(dimension).map_or("", |level| &level.name))
}

pub(crate) fn model(levels: &[(Dimension, Level)], scripted: bool) -> String {
    let model = levels.iter().find(|(dimension, _)| *dimension == Dimension::Model);
    marked(&quoted(model.map_or("", |(_, level)| &level.name)), scripted)
}

pub(crate) fn who(row: &Row) -> String {
    model(&row.by, row.scripted)
}

/// Each of the rows' models, once.
pub(crate) fn all_who(rows: &[&Row]) -> String {
    list(IndexSet::<_>::from_iter(rows.iter().map(|row| who(row))).into_iter().collect())
}

/// The levels that a sentence has not named yet, in brackets.
pub(crate) fn setting(levels: &[(Dimension, Level)], named: &[Dimension]) -> String {
    let others = levels.iter().filter(|(dimension, _)| !named.contains(dimension));
    let others = others.map(|(dimension, level)| format!("{dimension} {}", quoted(&level.name)));
    let others = Vec::from_iter(others).join(", ");
    if others.is_empty() { others } else { format!(" ({others})") }
}

/// Of more than four, only three and a count of the rest.
pub fn list(mut names: Vec<String>) -> String {
    if names.len() > 4 {
        let more = names.drain(3..).count();
        names.push(format!("{more} others"));
    }
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
}

/// The worst of many rates flatters the finding, so the reader is told when one was picked.
pub(crate) fn expectation(ranked: &[&Row], metric: Metric, what: &str) -> String {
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
pub(crate) fn unless_overlapping(a: Rate, b: Rate) -> &'static str {
    if are_apart(a, b) {
        "."
    } else {
        ", but the intervals overlap, so the gap may not hold on other cases."
    }
}

pub(crate) fn are_apart(a: Rate, b: Rate) -> bool {
    a.ci95.zip(b.ci95).is_some_and(|(a, b)| a[1] < b[0] || b[1] < a[0])
}

/// For rows in which something never happened: how often it still might.
pub(crate) fn never_seen(rows: &[&Row], metric: Metric) -> String {
    let highest = rows.iter().filter_map(|row| Some(row.rate(metric).ci95?[1])).fold(0.0, f64::max);
    let [_, highest] = whole_points([0.0, highest]);
    format!("That is no proof: on other cases like these, the rate could be as high as {highest}%.")
}

/// A metric's `k` and `n` over several rows.
pub(crate) fn total(rows: &[&Row], metric: Metric) -> (u64, u64) {
    let count = Row::pooled(rows, metric);
    (count.k, count.n)
}
