//! Answers that need not be paid for again. One is matched by its step and its request's hash together.

use std::collections::HashMap;

use aftermath_proto::{Id, ModelCall, Source, Trial};

use crate::scheduler::Work;

pub(crate) struct Answers<'a> {
    recorded: HashMap<(Id, u32, Id), (&'a ModelCall, Source)>,
}

impl<'a> Answers<'a> {
    pub fn new(work: &'a Work) -> Self {
        let archived =
            work.assignment.earlier.iter().filter(|_| !work.is_outside()).flat_map(|trial| {
                trial.model_calls().map(|call| (trial.id(), call, Source::EarlierAttempt))
            });
        // A journalled answer is still fresh: no archived attempt has counted its cost.
        let journalled = work.answers.iter().filter_map(|answered| {
            let call = answered.event.as_ref()?.model_call()?;
            Some((Id::from_field(&answered.trial_id), call, Source::Fresh))
        });
        let entry = |(trial, call, source): (Id, &'a ModelCall, Source)| {
            ((trial, call.step, Id::from_field(&call.request_hash)), (call, source))
        };
        // Where both have an answer, the archive's wins: it was counted there.
        Self { recorded: journalled.chain(archived).map(entry).collect() }
    }

    /// A request holds the whole conversation, so once a fault trial has differed from its control it never matches again.
    pub fn find(
        &self,
        trial: Id,
        step: u32,
        request: Id,
        forked_from: Option<&Trial>,
    ) -> Option<ModelCall> {
        let same_request =
            |call: &&ModelCall| call.step == step && call.request_hash == request.as_ref();
        let forked = forked_from
            .and_then(|control| control.model_calls().find(same_request))
            .map(|call| (call, Source::Fork));
        let (call, source) =
            forked.or_else(|| self.recorded.get(&(trial, step, request)).copied())?;
        Some(if source == Source::Fresh { call.clone() } else { reused(call, source) })
    }
}

/// The call without its time and cost, which were counted where it was made.
pub(super) fn reused(call: &ModelCall, source: Source) -> ModelCall {
    let source = source.into();
    ModelCall { source, duration_nanos: 0, retries: 0, cost_nano_usd: None, ..call.clone() }
}
