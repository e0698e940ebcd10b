//! The one interface through which the planner, the scorer, the gates and every format meet a track.

use aftermath_proto::{Attempt, Group, Trial};
use aftermath_spec::{Case, Problem, Track};
use aftermath_suite::{Catalogue, Plan};
use serde_json::{Value, json};

use crate::answer::Headline;
use crate::chart::{Measure, Topic};
use crate::dimension;
use crate::finding::{Finding, Splits};
use crate::section::{CELLS, Column, Detail, Record, Section, Table, left_out, rate_record};
use crate::{Dimension, Labeller, Level, Metric, Role, Row, Rules, Scored, SubjectLabel, Summary};

/// Named values, in the order of output.
pub type Fields = Vec<(&'static str, Value)>;

/// The first four methods make a track. The rest have defaults that fit any.
pub trait TrackDefinition: Sync {
    fn track(&self) -> Track;

    /// In the order of output.
    fn metrics(&self) -> &'static [Metric];

    /// Adds what the plan's Sweep asks of this track, if anything.
    fn plan(&self, plan: &mut Plan, catalogue: &Catalogue) -> Result<(), Problem>;

    /// A record for each of the attempt's trials, in order. `None` if its condition does not fit its case.
    fn score(&self, scoring: &Scoring) -> Option<Vec<Scored>>;

    /// Those on which JUnit fails a row when it is given no gate.
    fn main_metrics(&self) -> &'static [Metric] {
        self.metrics()
    }

    /// Those that `compare` tests unless it is told which.
    fn primary_metrics(&self) -> &'static [Metric] {
        self.main_metrics()
    }

    /// Its columns of the one table that a terminal gets by default. With none, it gets the track's own sections.
    fn headline(&self) -> &'static [Headline] {
        &[]
    }

    /// Why a row passes no gate when none of its trials took up the task.
    fn idle_reason(&self) -> &'static str {
        "the agent did not take up the task"
    }

    /// Coarser splits to count beside `by`.
    fn subtotals(&self, _by: &[Dimension]) -> Vec<Vec<Dimension>> {
        Vec::new()
    }

    /// What stands before a row's rates.
    fn counts(&self, row: &Row, _summary: &Summary) -> Fields {
        let counts =
            [("trials", row.units), ("errored", row.errored), ("truncated", row.truncated)];
        counts.map(|(name, count)| (name, count.into())).into()
    }

    /// What follows them in JSON.
    fn breakdowns(&self, row: &Row) -> Fields {
        vec![("codes", json!(row.codes))]
    }

    /// What a trial's line has beside its verdicts.
    fn trial_fields(&self, _trial: &Scored) -> Fields {
        Vec::new()
    }

    /// A trial's condition, in a few words.
    fn condition(&self, _trial: &Scored) -> String {
        String::new()
    }

    /// What a reader must know before trusting its rows.
    fn caveats(&self, _summary: &Summary) -> Vec<String> {
        Vec::new()
    }

    /// What its rows show, in plain words.
    fn findings(&self, _splits: &Splits) -> Vec<Option<Finding>> {
        Vec::new()
    }

    /// What a reader must know before acting on those.
    fn limits(&self, _splits: &Splits) -> Vec<Option<String>> {
        Vec::new()
    }

    /// How much of the run is this track's, and the words for one and for several.
    fn size(&self, summary: &Summary) -> (u64, [&'static str; 2]) {
        (summary.units(self.track()), ["trial", "trials"])
    }

    /// The few metrics that are drawn for a split of the user's own.
    fn measures(&self) -> Vec<Measure> {
        self.main_metrics().iter().copied().map(Measure::of).collect()
    }

    fn topics<'a>(&self, _splits: &'a Splits) -> Vec<Topic<'a>> {
        Vec::new()
    }

    fn sections(&self, summary: &Summary, _detail: Detail) -> Vec<Section> {
        Vec::from_iter(self.full_section(summary, &self.track().to_string(), ""))
    }

    /// Its fields of the JSON document.
    fn json(&self, summary: &Summary) -> Vec<(String, Value)> {
        let rows = summary.rows_of(self.track()).map(|row| self.row_json(row, summary)).collect();
        vec![(self.track().to_string(), rows)]
    }

    /// Its lines of CSV.
    fn records(&self, summary: &Summary) -> Vec<Record> {
        let record = |row: &Row| {
            let own = [("track", row.track.to_string()), ("scripted", row.scripted.to_string())];
            let levels =
                row.by.iter().map(|(dimension, level)| (dimension.into(), level.name.clone()));
            let counts = self
                .counts(row, summary)
                .into_iter()
                .map(|(name, value)| (name, aftermath_spec::plain_text(&value)));
            let named = own
                .into_iter()
                .chain(levels)
                .chain(counts)
                .map(|(name, cell): (&str, _)| (name.to_owned(), cell));
            let rates =
                summary.rates(row).flat_map(|(metric, rate)| rate_record(metric.0.name, rate));
            named.chain(rates).collect()
        };
        summary.rows_of(self.track()).map(record).collect()
    }

    fn row_json(&self, row: &Row, summary: &Summary) -> Value {
        let own = [("by", dimension::json(&row.by).into()), ("scripted", row.scripted.into())];
        let rates = summary.rates(row).map(|(metric, rate)| (metric.0.name, json!(rate)));
        let source = |(labeller, count): (&Option<Labeller>, &u64)| {
            (labeller.map_or("unsure", <&str>::from), *count)
        };
        let sources = ("verdicts_from", Value::from_iter(row.verdicts_from.iter().map(source)));
        Value::from_iter(
            own.into_iter()
                .chain(self.counts(row, summary))
                .chain(rates)
                .chain(self.breakdowns(row))
                .chain([sources]),
        )
    }

    /// A column for each of the metrics that were asked for; `None` if it has none of them.
    fn chosen_section(&self, summary: &Summary) -> Option<Section> {
        let rows = Vec::from_iter(summary.rows_of(self.track()));
        let metrics = Vec::from_iter(summary.rates(rows.first()?).map(|(metric, _)| metric));
        let column = |metric: &Metric| Column::left(metric.0.name, metric.0.name.len().max(14));
        let table = Table::new(metrics.iter().map(column)).with_rows(&rows, |row| {
            let pairing = row.pairing.as_ref().map(|own| format!(" ({own})")).unwrap_or_default();
            let cells = metrics.iter().map(|metric| row.with_interval(*metric));
            (cells.collect(), pairing + &left_out(&[row]))
        });
        let section = Section::new(self.track().to_string(), table);
        metrics.first().map(|_| section.with_note(CELLS))
    }

    /// Every count and rate of its rows; `None` if it has no row.
    fn full_section(&self, summary: &Summary, title: &str, note: &str) -> Option<Section> {
        let rows = Vec::from_iter(summary.rows_of(self.track()));
        let metrics = Vec::from_iter(summary.rates(rows.first()?).map(|(metric, _)| metric));
        let table = Table::of_rows(&rows, &metrics, |row| self.counts(row, summary))?;
        Some(Section::new(title, table).with_note(format!("{CELLS}{note}")))
    }
}

/// One attempt, as a track's scorer is given it.
pub struct Scoring<'a> {
    pub attempt: &'a Attempt,
    pub group: &'a Group,
    pub case: &'a Case,
    pub subject: &'a SubjectLabel,
    pub rules: Rules,
}

impl Scoring<'_> {
    /// A trial with no verdicts yet. Its model, case and seed are added to `levels`.
    pub fn record(&self, trial: &Trial, role: Role, levels: &[(Dimension, Level)]) -> Scored {
        let seed = Level { rank: self.group.seed as usize, name: self.group.seed.to_string() };
        let last = [(Dimension::Case, Level::unranked(self.case.id())), (Dimension::Seed, seed)];
        let params = self.group.subject.as_ref().map(crate::params::levels).unwrap_or_default();
        let levels =
            [&[(Dimension::Model, self.subject.level.clone())], &*params, levels, &last].concat();
        Scored::unjudged(trial, self.case.track(), role, self.subject.scripted, levels)
    }
}
