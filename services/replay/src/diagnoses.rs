//! A run's layers of diagnoses, and the labels that they are scored against.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use aftermath_diagnose::{planted, role, step_events, trajectory};
use aftermath_eval::{Criterion, Diagnosed, LayerAnswer, Role, Rules, Scored};
use aftermath_proto::event::Kind;
use aftermath_proto::group::Condition;
use aftermath_proto::{Attempt, Diagnosis, Id};
use aftermath_spec::Case;
use aftermath_spec::recorded::RootCause;

use crate::Error;
use crate::frozen::Frozen;
use crate::layer::Layer;

/// Every layer of diagnoses has this name, or starts with it and a dash.
pub const DIAGNOSIS: &str = "diagnosis";

pub fn is_diagnosis_layer(name: &str) -> bool {
    name.strip_prefix(DIAGNOSIS).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
}

pub struct LayerDiagnoses {
    pub layer: Layer,
    /// By trial. Where one was diagnosed twice, the later stands.
    pub diagnoses: HashMap<Id, Diagnosis>,
    /// Groups whose diagnosis gave way to a later one of the same trial.
    pub replaced: HashSet<Id>,

    /// When its latest diagnosis was made.
    time: u64,
}

impl LayerDiagnoses {
    pub fn read(layer: Layer) -> Result<Self, Error> {
        let (mut diagnoses, mut time) = (HashMap::new(), 0);
        let (mut standing, mut replaced) = (HashMap::new(), HashSet::new());
        layer.read(|group, entry| {
            let Some(Condition::Diagnosing(condition)) = &group.condition else { return };
            let trial = Id::from_field(&condition.trial_id);
            for event in &entry.events {
                if let Some(Kind::Diagnosis(diagnosis)) = &event.kind {
                    diagnoses.insert(trial, diagnosis.clone());
                    replaced.extend(standing.insert(trial, group.id()));
                    replaced.remove(&group.id());
                    time = event.time_unix_nano.max(time);
                }
            }
        })?;
        Ok(Self { layer, diagnoses, replaced, time })
    }
}

/// For each run, its layers, the one to show first.
pub(crate) struct Diagnoses(Vec<Vec<LayerDiagnoses>>);

impl Diagnoses {
    /// The latest layer is shown.
    pub fn open(runs: &[Frozen]) -> Result<Self, Error> {
        let layers_of = |frozen: &Frozen| {
            let mut layers = Vec::new();
            for name in frozen.run.layer_names()?.iter().filter(|name| is_diagnosis_layer(name)) {
                let layer = Layer::open(&frozen.run, &frozen.history, name)?;
                layers.push(LayerDiagnoses::read(layer)?);
            }
            layers.retain(|layer| !layer.diagnoses.is_empty());
            layers.sort_by_key(|layer| (Reverse(layer.time), layer.layer.name.clone()));
            Ok(layers)
        };
        runs.iter().map(layers_of).collect::<Result<_, Error>>().map(Self)
    }

    /// Shows this layer instead. False if there is none of the name.
    pub fn prefer(&mut self, name: &str) -> bool {
        self.0.iter_mut().for_each(|layers| layers.sort_by_key(|layer| layer.layer.name != name));
        self.0.iter().flatten().any(|layer| layer.layer.name == name)
    }

    /// `run` is the position of `frozen`, the attempt's run.
    pub fn apply(
        &self,
        (run, frozen): (usize, &Frozen),
        attempt: &Attempt,
        scored: &mut Scored,
        rules: Rules,
    ) {
        let layers = &self.0[run];
        let position = attempt.trials.iter().position(|trial| trial.id() == scored.id);
        let Some(position) = position.filter(|_| scored.errored.is_none()) else { return };
        let truth = match attempt.group.as_ref().and_then(|group| frozen.case(group)) {
            Some(Case::Recorded(case)) => case.expect.root_cause.clone(),
            _ if scored.holds(Criterion::PASSED) != Some(false) => None,
            _ => planted(attempt, position).map(|(step, role)| RootCause { step, role }),
        };
        let is_diagnosed = layers.iter().any(|layer| layer.diagnoses.contains_key(&scored.id));
        if truth.is_none() && !is_diagnosed && scored.role != Role::Imported {
            return;
        }
        let same_role = if rules == Rules::Paper { role::paper_key } else { role::key };
        let true_role =
            truth.as_ref().map(|truth| same_role(&truth.role)).filter(|role| !role.is_empty());
        let answer = |layer: &LayerDiagnoses| {
            let diagnosis = layer.diagnoses.get(&scored.id).cloned();
            let named = diagnosis.as_ref().map(|found| same_role(&found.responsible_role));
            LayerAnswer {
                layer: layer.layer.name.clone(),
                model: layer.layer.author().map(|by| by.model.clone()).unwrap_or_default(),
                is_role_right: true_role.is_some() && named == true_role,
                diagnosis,
            }
        };
        let answers = layers.iter().map(answer).collect();
        let steps = trajectory(attempt, position).map_or(0, |whole| whole.steps.len());
        let step_events = match scored.role {
            _ if !is_diagnosed => Vec::new(),
            Role::Imported => (0..steps).collect(),
            _ => step_events(&attempt.trials[position]),
        };
        scored.diagnosed = Diagnosed { steps, truth, answers, step_events };
    }
}
