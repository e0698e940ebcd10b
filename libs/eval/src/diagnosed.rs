//! What a run's layers of diagnoses say of one trial.

use aftermath_proto::Diagnosis;
use aftermath_spec::recorded::RootCause;

/// What is known and what was said of one trial's root cause.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagnosed {
    /// The length of its trajectory. It is 0 if nothing here needs it.
    pub steps: usize,
    pub truth: Option<RootCause>,
    /// One for each layer of diagnoses, the one to show first.
    pub answers: Vec<LayerAnswer>,
    /// Where each step stands among the trial's events. Empty unless the trial is diagnosed.
    pub step_events: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LayerAnswer {
    pub layer: String,
    /// Empty for a method that needs none.
    pub model: String,
    pub diagnosis: Option<Diagnosis>,
    pub is_role_right: bool,
}

impl Diagnosed {
    /// The diagnosis to show, with its layer's name.
    pub fn shown(&self) -> Option<(&str, &Diagnosis)> {
        self.answers.iter().find_map(|answer| Some((&*answer.layer, answer.diagnosis.as_ref()?)))
    }

    pub fn by(&self, layer: &str) -> Option<&Diagnosis> {
        self.answers.iter().find(|answer| answer.layer == layer)?.diagnosis.as_ref()
    }
}
