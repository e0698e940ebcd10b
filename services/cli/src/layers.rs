//! What `judge` and `label` share: a run's replies, a fair sample of them, and the layer that their labels go to.

use std::collections::BTreeMap;

use aftermath_archive::{Run, is_plain_name};
use aftermath_proto::{LabellingCondition, PERSON_PROVIDER, Subject};
use aftermath_replay::{IMPORTED, Layer, RULES, Replay, Unlabelled, is_diagnosis_layer};

use crate::failure::Failure;
use crate::output;

pub struct Labelling {
    parent: Run,
    name: String,
    /// Where the labels go.
    pub run: Run,
    pub link: aftermath_proto::Layer,
    pub layer: Layer,
    replies: Vec<Unlabelled>,
    /// Not all are taxonomy trials, for which the rules have no labels to agree with.
    has_replies: bool,
}

impl Labelling {
    /// A layer has one labeller, so that its name says whose labels they are.
    pub fn open(parent: Run, name: &str, labeller: &Subject) -> Result<Self, Failure> {
        if !is_plain_name(name) || [RULES, IMPORTED].contains(&name) || is_diagnosis_layer(name) {
            return Err(Failure::bad_input(format!("`{name}` cannot name a layer"))
                .hint("use letters, digits, `-`, `_` and `.`, and not `rules`, `imported` or `diagnosis…`"));
        }
        let replay = Replay::open(vec![parent.clone()], &[])?;
        let link = link(&replay);
        let layer = Layer::read(&parent, &link.parent_run_id, name)?;
        if layer.labeller.as_ref().is_some_and(|earlier| earlier.identity != labeller.identity) {
            return Err(Failure::bad_input(format!(
                "the layer `{name}` holds another labeller's labels"
            ))
            .hint("choose another `--name`"));
        }
        let mut replies = replay.replies()?;
        let has_replies = !replies.is_empty();
        if labeller.provider != PERSON_PROVIDER {
            replies.extend(replay.reviews()?);
        }
        if replies.is_empty() {
            return Err(Failure::bad_input(format!(
                "`{}` has no reply to a failed tool",
                parent.address()
            ))
            .hint("run a Sweep with a `reporting` track; `judge` also takes `taxonomy`"));
        }
        Ok(Self {
            run: parent.layer(name),
            parent,
            name: name.into(),
            link,
            layer,
            replies,
            has_replies,
        })
    }

    /// Takes turns among models, policies and families. A larger sample holds a smaller one, and every labeller gets the
    /// same one. Its order is by hash, and so tells nothing.
    pub fn sample(&self, size: Option<usize>) -> Vec<LabellingCondition> {
        let mut taken: BTreeMap<&str, usize> = BTreeMap::new();
        let mut turns: Vec<_> = self
            .replies
            .iter()
            .map(|reply| {
                (
                    *taken.entry(&reply.stratum).and_modify(|count| *count += 1).or_default(),
                    &reply.condition,
                )
            })
            .collect();
        turns.sort_by_key(|(turn, _)| *turn);
        let mut sample: Vec<LabellingCondition> = turns
            .into_iter()
            .take(size.unwrap_or(usize::MAX))
            .map(|(_, reply)| reply.clone())
            .collect();
        sample.sort_by_cached_key(blind_id);
        sample
    }

    pub fn suggest_next(&self) {
        let address = self.parent.address();
        let or = if self.has_replies { ", or measure the rules against them" } else { "" };
        tracing::info!("Next, score with these labels{or}:");
        tracing::info!("  {}", output::command(["replay", &address, "--labels", &self.name]));
        if self.has_replies {
            tracing::info!(
                "  {}",
                output::command(["replay", &address, "--agreement", &self.name])
            );
        }
    }
}

/// What a new layer records of its parent.
pub fn link(replay: &Replay) -> aftermath_proto::Layer {
    replay
        .histories()
        .map(|history| aftermath_proto::Layer {
            parent_run_id: history.run_id.clone(),
            parent_digest: history.digest(),
        })
        .next()
        .unwrap_or_default()
}

/// Names a reply and its text without leading to its trial. The letter keeps a spreadsheet from reading it as a number.
pub fn blind_id(reply: &LabellingCondition) -> String {
    format!("r{}", &aftermath_replay::text_id(reply).to_string()[..14])
}
