//! What an earlier process's journals say about the groups that it held.

use std::collections::BTreeMap;

use aftermath_proto::journal_record::Kind;
use aftermath_proto::{
    Answered, Assignment, Attempt, Claim, Exposure, Group, Id, Intent, JournalRecord, Ledger,
};
use aftermath_spec::Case;

use crate::evidence::Evidence;

#[derive(Default)]
pub struct Recovered {
    pub groups: BTreeMap<Id, Work>,
    pub ledger: Ledger,
}

/// A group to run, with whatever has been done of it.
#[derive(Default)]
pub struct Work {
    pub assignment: Assignment,
    pub answers: Vec<Answered>,
    /// A call to an outside world that may have been sent, and whose end was never noted.
    pub call_in_doubt: Option<Intent>,
    pub finished: Option<Attempt>,
    pub exposure: Exposure,
    /// Set for an outside group.
    pub(crate) evidence: Option<Evidence>,
}

impl Recovered {
    /// Call it once all records are in: the groups that were running then have seen one more process end.
    pub fn count_death(&mut self) {
        for (id, Work { exposure, .. }) in &mut self.groups {
            let counts = !exposure.waiting && (exposure.alone || exposure.deaths < 2);
            let deaths = exposure.deaths + u32::from(counts);
            *exposure = Exposure { group_id: id.to_vec(), deaths, waiting: true, alone: false };
        }
    }

    /// A crash while copying records to a new journal leaves some twice, so repeats must do no harm.
    pub fn add(&mut self, record: JournalRecord) {
        match record.kind {
            Some(Kind::Assigned(assignment)) => {
                let Some(group) = &assignment.group else { return };
                let work = self.groups.entry(group.id()).or_default();
                if work.assignment != assignment {
                    *work = Work::new(assignment);
                }
            }
            Some(Kind::Answered(answered)) => {
                answered.account.iter().for_each(|account| _ = self.ledger.merge(account));
                if let Some(work) = self
                    .groups
                    .get_mut(&Id::from_field(&answered.group_id))
                    .filter(|work| !work.is_outside() && !work.answers.contains(&answered))
                {
                    work.answers.push(answered);
                    work.exposure.deaths = 0;
                }
            }
            Some(Kind::Finished(attempt)) => {
                let Some(id) = attempt.group.as_ref().map(|group| group.id()) else { return };
                let Some(work) = self.groups.get_mut(&id) else { return };
                work.exposure = Exposure { waiting: true, ..Exposure::default() };
                // An errored attempt may be archived already, and is worth another try in any case.
                if !attempt.errored() {
                    work.finished = Some(attempt);
                }
            }
            Some(Kind::Intent(intent)) => {
                if let Some(work) = self.groups.get_mut(&Id::from_field(&intent.group_id)) {
                    work.call_in_doubt = (!intent.settled).then_some(intent);
                }
            }
            Some(Kind::Exposure(exposure)) => {
                if let Some(work) = self.groups.get_mut(&Id::from_field(&exposure.group_id)) {
                    work.exposure = exposure;
                }
            }
            Some(Kind::Sending(account)) => _ = self.ledger.merge(&account),
            Some(Kind::Recorded(recorded)) => {
                if let Some(evidence) = self.evidence(&recorded.group_id) {
                    evidence.events().push(recorded);
                }
            }
            Some(Kind::Released(id)) => match self.groups.get_mut(&Id::from_field(&id)) {
                Some(Work { evidence: Some(old), assignment, .. }) => {
                    assignment.earlier.extend(old.take_trials().unwrap_or_default());
                }
                // A claim to it could take it from the worker that now has its answers.
                _ => _ = self.groups.remove(&Id::from_field(&id)),
            },
            Some(Kind::Parked(_)) => {
                self.groups.values_mut().for_each(|work| work.exposure.waiting = true);
            }
            None => {}
        }
    }

    /// Takes what the unfinished outside groups had done, as errored attempts.
    pub(crate) fn take_evidence(&mut self, cases: &BTreeMap<Id, Case>) -> Vec<Attempt> {
        let take = |work: &mut Work| {
            let attempt =
                work.evidence.as_ref()?.take(cases, "its worker ended during this attempt")?;
            work.assignment.number += 1;
            work.assignment.earlier.extend(attempt.trials.clone());
            work.evidence = Some(Evidence::new(work.assignment.clone()));
            Some(attempt)
        };
        self.groups.values_mut().filter(|work| work.finished.is_none()).filter_map(take).collect()
    }

    fn evidence(&self, group_id: &[u8]) -> Option<&Evidence> {
        self.groups.get(&Id::from_field(group_id))?.evidence.as_ref()
    }
}

impl Work {
    pub fn new(assignment: Assignment) -> Self {
        let work = Self { assignment, ..Self::default() };
        Self { evidence: work.is_outside().then(|| Evidence::new(work.assignment.clone())), ..work }
    }

    pub fn id(&self) -> Option<Id> {
        self.assignment.group.as_ref().map(|group| group.id())
    }

    /// Such a group is given no recorded answer.
    pub fn is_outside(&self) -> bool {
        self.assignment.group.as_ref().is_some_and(Group::is_outside)
    }

    pub fn claim(&self) -> Claim {
        Claim {
            group: self.assignment.group.clone(),
            answers: self.answers.len() as u32,
            finished: self.finished.is_some(),
            deaths: Some(self.exposure.deaths),
        }
    }

    /// An errored attempt that holds the answers so far, so that a later one need not pay for them.
    pub fn given_up(&self, reason: &str) -> Attempt {
        let mut attempt = self.assignment.errored(reason);
        for trial in &mut attempt.trials {
            let own = self.answers.iter().filter(|answered| answered.trial_id == trial.id);
            let answers: Vec<_> = own.filter_map(|answered| answered.event.clone()).collect();
            trial.events.splice(..0, answers);
        }
        attempt
    }

    /// For a recovered group: the record that must be durable before it runs, so that a death is counted against it.
    pub fn start_record(&self, alone: bool) -> Option<Kind> {
        let exposure = Exposure { waiting: false, alone, ..self.exposure.clone() };
        self.exposure.waiting.then_some(Kind::Exposure(exposure))
    }

    /// The records from which this can be recovered again.
    pub fn records(&self) -> impl Iterator<Item = Kind> {
        let answers = self.answers.iter().cloned().map(Kind::Answered);
        std::iter::once(Kind::Assigned(self.assignment.clone()))
            .chain(answers)
            .chain(self.call_in_doubt.clone().map(Kind::Intent))
            .chain(self.exposure.waiting.then(|| Kind::Exposure(self.exposure.clone())))
            .chain(self.finished.clone().map(Kind::Finished))
    }
}
