//! The layer that diagnoses go to.

use aftermath_proto::event::Kind;
use aftermath_proto::{DiagnosingCondition, Diagnosis, Group, Id, Subject};
use aftermath_replay::{DIAGNOSIS, LayerDiagnoses, Replay, is_diagnosis_layer};
use aftermath_spec::ids;

use crate::failure::Failure;

pub struct Layer(pub LayerDiagnoses);

/// Who diagnoses when no model does.
pub fn no_model() -> Subject {
    let identity = Id::of(["no model"]).to_vec();
    Subject { name: "aftermath".into(), identity, ..Subject::default() }
}

impl Layer {
    pub fn open(replay: &Replay, name: Option<&str>, author: &Subject) -> Result<Self, Failure> {
        let name = match name {
            None => DIAGNOSIS.into(),
            Some(name) if is_diagnosis_layer(name) => name.into(),
            Some(name) => format!("{DIAGNOSIS}-{name}"),
        };
        let layer = crate::layers::open(replay, &name, author, "model's diagnoses")?;
        Ok(Self(LayerDiagnoses::read(layer)?))
    }

    /// The farm would pass over such a group as done, and another question's answer would be shown for it.
    pub fn refuse_replaced(&self, groups: &[Group]) -> Result<(), Failure> {
        if groups.iter().any(|group| self.0.replaced.contains(&group.id())) {
            return Err(Failure::bad_input(format!(
                "the layer `{}` had this diagnosis, and one with another method, goal, outcome or context size replaced it",
                self.0.layer.name
            ))
            .hint("give each variant its own `--name`"));
        }
        Ok(())
    }

    /// Adds diagnoses that were made without a model, unless the layer says the same already.
    pub fn save(&self, mut found: Vec<(Id, Diagnosis)>) -> Result<(), Failure> {
        found.retain(|(trial, diagnosis)| self.0.diagnoses.get(trial) != Some(diagnosis));
        let entry = |(trial, diagnosis): (Id, Diagnosis)| {
            let condition = DiagnosingCondition {
                trial_id: trial.to_vec(),
                method: diagnosis.method.clone(),
                ..DiagnosingCondition::default()
            };
            (ids::diagnosing_group(&no_model(), condition), vec![Kind::Diagnosis(diagnosis)])
        };
        Ok(self.0.layer.writer(no_model()).save(found.into_iter().map(entry))?)
    }
}
