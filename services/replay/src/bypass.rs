//! Finds the agents that were given a model and never called it, whose results say nothing of that model.

use std::collections::{BTreeMap, BTreeSet};

use aftermath_proto::{Id, OUTSIDE_PROVIDER};

use crate::Error;
use crate::frozen::Frozen;

/// By identity, each with its name without the model. It reads the run only until every agent has made a call.
pub(crate) fn agents(frozen: &Frozen) -> Result<BTreeMap<Id, String>, Error> {
    let mut silent = BTreeMap::new();
    for plan in &frozen.history.plans {
        for subject in
            plan.subjects.iter().filter(|own| own.outside && own.provider != OUTSIDE_PROVIDER)
        {
            let plain = plan.subject_round(subject).name_without_model;
            let name = if plain.is_empty() { subject.name.clone() } else { plain };
            silent.insert(Id::from_field(&subject.identity), name);
        }
    }
    let mut finished = BTreeSet::new();
    for segment in &frozen.history.segments {
        if silent.is_empty() {
            break;
        }
        for attempt in frozen.run.segment(segment)? {
            let subject = attempt.group.iter().flat_map(|group| &group.subject);
            for identity in subject.map(|subject| Id::from_field(&subject.identity)) {
                finished.extend((!attempt.errored()).then_some(identity));
                if attempt.trials.iter().any(|trial| trial.model_calls().next().is_some()) {
                    silent.remove(&identity);
                }
            }
        }
    }
    silent.retain(|identity, _| finished.contains(identity));
    Ok(silent)
}
