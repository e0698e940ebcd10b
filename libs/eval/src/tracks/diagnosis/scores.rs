//! Diagnoses against their labels. Tallies merge in any order to the same result.

use std::collections::BTreeMap;

use strum::Display;

use crate::{Count, Diagnosed, Dimension, Level, Rate, Role, Rules, Scored};

const NEAR: u32 = 5;

/// The largest value of each band but the last.
const LENGTHS: [usize; 5] = [10, 50, 100, 200, 400];
const DISTANCES: [usize; 3] = [10, 50, 100];

/// A run's imported trials, and the scores of its layers of diagnoses.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DiagnosisScores {
    pub imported: u64,
    /// Failed trials, imported or not, whose root cause is known.
    pub labelled: u64,
    pub rows: Vec<DiagnosisRow>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display)]
#[strum(serialize_all = "lowercase")]
pub enum Slice {
    All,
    Source,
    Length,
    /// From the true root to the last step.
    Distance,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DiagnosisRow {
    pub layer: String,
    pub model: String,
    pub slice: Slice,
    /// Such as a source's name, or `11-50`. Empty for [`Slice::All`].
    pub band: String,
    /// Some of the trials are a scripted agent's.
    pub scripted: bool,
    pub diagnosed: u64,
    pub abstained: u64,
    /// Labelled trials that the layer has no diagnosis of.
    pub missing: u64,
    pub role: Rate,
    pub exact: Rate,
    pub within_5: Rate,
    pub mae: Option<f64>,
    /// For each method and stage, how often the true step was still in the running.
    pub recall: Vec<(String, String, Rate)>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct DiagnosisTally {
    imported: u64,
    labelled: u64,
    /// By layer, model, slice and band.
    rows: BTreeMap<(String, String, Slice, Level), Vec<Graded>>,
}

/// One layer's answer for one trial.
#[derive(Clone, Debug)]
struct Graded {
    case: String,
    source: String,
    scripted: bool,
    is_labelled: bool,
    /// `None` if there is no diagnosis.
    method: Option<String>,
    abstained: bool,
    is_role_right: bool,
    error: Option<u32>,
    /// Whether each stage kept the true step.
    stages: Vec<(String, bool)>,
}

impl DiagnosisTally {
    pub fn add(&mut self, unit: &Scored) {
        let Diagnosed { steps, truth, answers, .. } = &unit.diagnosed;
        self.imported += u64::from(unit.role == Role::Imported);
        self.labelled += u64::from(truth.is_some());
        let truth = truth.as_ref().map(|truth| truth.step);
        let mut slices = vec![(Slice::All, Level::unranked(""))];
        slices.extend(truth.into_iter().flat_map(|root| {
            [
                (Slice::Source, Level::unranked(unit.level_name(Dimension::Domain))),
                (Slice::Length, band(*steps, 1, &LENGTHS)),
                (Slice::Distance, band(steps.saturating_sub(root as usize + 1), 0, &DISTANCES)),
            ]
        }));
        for answer in answers.iter().filter(|answer| truth.is_some() || answer.diagnosis.is_some())
        {
            let found = answer.diagnosis.as_ref();
            let root = found.and_then(|found| found.root_step);
            let stages = found.iter().flat_map(|found| &found.stages);
            let kept = |steps: &[u32]| truth.is_some_and(|truth| steps.contains(&truth));
            let graded = Graded {
                case: unit.level_name(Dimension::Case).into(),
                source: unit.level_name(Dimension::Domain).into(),
                scripted: unit.scripted,
                is_labelled: truth.is_some(),
                method: found.map(|found| found.method.clone()),
                abstained: found.is_some() && root.is_none(),
                is_role_right: answer.is_role_right,
                error: root.zip(truth).map(|(root, truth)| root.abs_diff(truth)),
                stages: stages.map(|stage| (stage.name.clone(), kept(&stage.steps))).collect(),
            };
            for (slice, band) in slices.iter().cloned() {
                let key = (answer.layer.clone(), answer.model.clone(), slice, band);
                self.rows.entry(key).or_default().push(graded.clone());
            }
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.imported += other.imported;
        self.labelled += other.labelled;
        for (key, theirs) in other.rows {
            self.rows.entry(key).or_default().extend(theirs);
        }
    }

    pub fn finish(&self, rules: Rules) -> DiagnosisScores {
        let rows = self.rows.iter().map(|((layer, model, slice, band), all)| {
            let count = |is: fn(&Graded) -> bool| all.iter().filter(|one| is(one)).count() as u64;
            // A diagnosis that is missing is our failure, not the method's. The paper counts it as a miss.
            let counts =
                |one: &&Graded| one.is_labelled && (one.method.is_some() || rules == Rules::Paper);
            let scored: Vec<&Graded> = all.iter().filter(counts).collect();
            DiagnosisRow {
                layer: layer.clone(),
                model: model.clone(),
                slice: *slice,
                band: band.name.clone(),
                scripted: all.iter().any(|one| one.scripted),
                diagnosed: count(|one| one.method.is_some()),
                abstained: count(|one| one.abstained),
                missing: count(|one| one.method.is_none()),
                role: rate(&scored, rules, |one| Some(one.is_role_right)),
                exact: rate(&scored, rules, |one| Some(one.error == Some(0))),
                within_5: rate(&scored, rules, |one| Some(one.error.is_some_and(|by| by <= NEAR))),
                mae: source_weighted_error(&scored),
                recall: recall(&scored, rules),
            }
        });
        DiagnosisScores { imported: self.imported, labelled: self.labelled, rows: rows.collect() }
    }
}

fn band(value: usize, least: usize, limits: &[usize]) -> Level {
    let rank = limits.partition_point(|limit| *limit < value);
    let from = rank.checked_sub(1).map_or(least, |below| limits[below] + 1);
    let name = limits.get(rank).map_or(format!("{from}+"), |to| format!("{from}-{to}"));
    Level { rank, name }
}

fn rate(scored: &[&Graded], rules: Rules, hit: impl Fn(&Graded) -> Option<bool>) -> Rate {
    let mut cases: BTreeMap<&str, Count> = BTreeMap::new();
    for (one, hit) in scored.iter().filter_map(|one| Some((one, hit(one)?))) {
        cases.entry(&one.case).or_default().add(hit.into());
    }
    rules.rate(cases.into_values())
}

/// Each source's mean over its answers, weighted by all its trials. A source with no answer has no mean.
fn source_weighted_error(scored: &[&Graded]) -> Option<f64> {
    let mut sources: BTreeMap<&str, (u64, u64, u64)> = BTreeMap::new();
    for one in scored {
        let (trials, answers, total) = sources.entry(&one.source).or_default();
        *trials += 1;
        *answers += u64::from(one.error.is_some());
        *total += u64::from(one.error.unwrap_or(0));
    }
    sources.retain(|_, (_, answers, _)| *answers > 0);
    let weight: u64 = sources.values().map(|(trials, ..)| trials).sum();
    let share =
        |&(trials, answers, total): &(u64, u64, u64)| (trials * total) as f64 / answers as f64;
    (weight > 0).then(|| sources.values().map(share).sum::<f64>() / weight as f64)
}

/// A diagnosis that stopped before a stage lost the true step there.
fn recall(scored: &[&Graded], rules: Rules) -> Vec<(String, String, Rate)> {
    let mut places: BTreeMap<(&String, &String), usize> = BTreeMap::new();
    for (one, method) in scored.iter().filter_map(|one| Some((one, one.method.as_ref()?))) {
        for (place, (stage, _)) in one.stages.iter().enumerate() {
            let latest = places.entry((method, stage)).or_default();
            *latest = place.max(*latest);
        }
    }
    let mut stages = Vec::from_iter(places);
    stages.sort_by_key(|((method, _), place)| (*method, *place));
    let measure = |((method, stage), _): ((&String, &String), usize)| {
        let kept = |one: &Graded| {
            let is_kept = one.stages.iter().any(|(name, kept)| name == stage && *kept);
            (one.method.as_ref() == Some(method)).then_some(is_kept)
        };
        (method.clone(), stage.clone(), rate(scored, rules, kept))
    };
    stages.into_iter().map(measure).collect()
}
