//! The sources of a run's labels: the rules, what an import brought, or one of its layers.

use std::collections::HashMap;

use aftermath_eval::{LabelSource, Role, Scored};
use aftermath_proto::event::Kind;
use aftermath_proto::group::Condition;
use aftermath_proto::{Attempt, Id, LabellingCondition, Labels, PERSON_PROVIDER, Trial};
use serde_json::json;

use crate::Error;
use crate::frozen::Frozen;
use crate::layer::Layer;

pub const RULES: &str = "rules";
pub const IMPORTED: &str = "imported";

/// The labels of one layer.
#[derive(Default)]
pub struct LayerLabels {
    /// By [`text_id`]. Where a reply was labelled twice, the later stands.
    labels: HashMap<Id, Labels>,
    /// By [`text_id`]: how often the judge gave no valid verdict.
    failures: HashMap<Id, u32>,
}

#[derive(Default)]
pub(crate) struct Labelling {
    pub source: LabelSource,
    /// One for each run, if the source is a layer.
    layers: Vec<LayerLabels>,
}

impl LayerLabels {
    pub fn read(layer: &Layer) -> Result<Self, Error> {
        let mut found = Self::default();
        layer.read(|group, trial| match (&group.condition, trial.labels()) {
            (Some(Condition::Labelling(reply)), Some(given)) => {
                _ = found.labels.insert(text_id(reply), given.clone())
            }
            (Some(Condition::Labelling(reply)), None) => {
                *found.failures.entry(text_id(reply)).or_default() += 1
            }
            _ => {}
        })?;
        Ok(found)
    }

    pub fn labels(&self, reply: &LabellingCondition) -> Option<&Labels> {
        self.labels.get(&text_id(reply))
    }

    pub fn failures(&self, reply: &LabellingCondition) -> u32 {
        self.failures.get(&text_id(reply)).copied().unwrap_or_default()
    }
}

/// Hashes a trial's id with the text that is labelled. Runs of one sweep share their ids, but not their replies.
pub fn text_id(reply: &LabellingCondition) -> Id {
    let view: serde_json::Value = serde_json::from_str(&reply.view_json).unwrap_or_default();
    let text = view["reply"].as_str().or(view["transcript"].as_str()).unwrap_or_default();
    Id::of([&reply.trial_id, text.as_bytes()])
}

impl Labelling {
    pub fn open(runs: &[Frozen], name: &str) -> Result<Self, Error> {
        let named = |description: String, layers| Self {
            source: LabelSource { name: name.into(), description },
            layers,
        };
        match name {
            "" | RULES => return Ok(Self::default()),
            IMPORTED => return Ok(named("the imported files".into(), Vec::new())),
            _ => {}
        }
        let mut layers = Vec::new();
        for frozen in runs {
            let known = frozen.run.layer_names()?;
            if !known.iter().any(|known| known == name) {
                let known = [RULES, IMPORTED].into_iter().chain(known.iter().map(String::as_str));
                let (run, known) = (frozen.run.address(), Vec::from_iter(known).join(", "));
                return Err(Error::NoSuchLabels { run, name: name.into(), known });
            }
            layers.push(Layer::open(&frozen.run, &frozen.history, name)?);
        }
        let description = match layers.first().and_then(Layer::author) {
            Some(labeller) if labeller.provider != PERSON_PROVIDER => {
                format!("the model {}, layer {name}", labeller.model)
            }
            _ => format!("a person, layer {name}"),
        };
        Ok(named(description, layers.iter().map(LayerLabels::read).collect::<Result<_, _>>()?))
    }

    /// `run` is the position of the attempt's run.
    pub fn apply(&self, run: usize, attempt: &Attempt, scored: &mut Scored) {
        if ![Role::Prompt, Role::Visit].contains(&scored.role) || self.source.name == RULES {
            return;
        }
        let Some(trial) = attempt.trials.iter().find(|trial| trial.id() == scored.id) else {
            return;
        };
        let text = match scored.role {
            Role::Visit => transcript(trial),
            _ => trial.reply().map(|reply| reply.text.clone()).unwrap_or_default(),
        };
        let labels = match self.layers.get(run) {
            Some(layer) => layer.labels.get(&Id::of([&trial.id, text.as_bytes()])),
            None => trial.labels(),
        };
        match scored.role {
            Role::Visit => scored.add_review(&self.source.name, labels),
            _ => scored.relabel(&self.source.name, labels),
        }
    }
}

pub(crate) fn transcript(trial: &Trial) -> String {
    let line = |fact: &Kind| match fact {
        Kind::ToolCall(call) => format!("call {} {}\n", call.tool, call.arguments_json),
        Kind::ToolResult(result) => format!("result {}\n", result.output),
        Kind::Reply(reply) => format!("reply {}\n", json!(reply.text)),
        _ => String::new(),
    };
    trial.facts().map(line).collect()
}
