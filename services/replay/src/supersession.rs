//! Which of a run's results a later measurement has replaced: a later round, version of an agent, or setup of a case.

use std::collections::BTreeMap;

use aftermath_proto::{Group, Id, Plan, Round, Subject};
use aftermath_spec::Case;

#[derive(Default)]
pub(crate) struct Supersession {
    /// By name, then by identity.
    subjects: BTreeMap<String, Forms>,
    /// By id, then by setup and the world's edition.
    cases: BTreeMap<String, Forms>,
}

#[derive(Default)]
struct Forms {
    all: BTreeMap<Id, Form>,
    latest: Option<Id>,
}

/// A subject or a case as some plans had it.
pub(crate) struct Form {
    /// The position of the last of those plans.
    pub plan: usize,
    pub round: Round,
    /// What stays the same from round to round.
    key: Id,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Standing {
    Current,
    /// Superseded only because a program has no `version`, so it may be of the current build.
    Restarted,
    Superseded,
}

impl Supersession {
    /// Plans come oldest first, each with its position and its cases.
    pub fn add(&mut self, position: usize, plan: &Plan, cases: &[(Id, Case)]) {
        for subject in &plan.subjects {
            let round = plan.subject_round(subject);
            let form = Form { plan: position, key: Id::from_field(&round.key), round };
            let forms = self.subjects.entry(subject.name.clone()).or_default();
            forms.add(Id::from_field(&subject.identity), form);
        }
        for (setup, case) in cases {
            let round = plan.world_round(case.id()).unwrap_or_default();
            let edition = plan.world_editions.get(case.id()).map_or(&[][..], Vec::as_slice);
            let form = Form { plan: position, key: Id::of([setup.as_ref(), &round.key]), round };
            let forms = self.cases.entry(case.id().into()).or_default();
            forms.add(Id::of([setup.as_ref(), edition]), form);
        }
    }

    pub fn subject(&self, subject: &Subject) -> Option<(&Form, Standing)> {
        let forms = self.subjects.get(&subject.name)?;
        let (form, standing) = forms.get(Id::from_field(&subject.identity))?;
        // A model with other parameters is another subject, which stands until its name is measured again.
        let stands = !subject.outside && form.round.number == forms.latest()?.round.number;
        Some((form, if stands { Standing::Current } else { standing }))
    }

    /// `None` for a generated scenario, whose id changes with its setup.
    pub fn case(&self, group: &Group) -> Option<(&Form, Standing)> {
        self.cases.get(&group.case_id)?.get(Id::of([&group.setup, &group.world_edition]))
    }

    pub fn standing(&self, group: &Group) -> Standing {
        let subject = group.subject.as_ref().and_then(|subject| self.subject(subject));
        let standings = subject.into_iter().chain(self.case(group)).map(|(_, standing)| standing);
        standings.max().unwrap_or(Standing::Current)
    }
}

impl Forms {
    fn add(&mut self, id: Id, form: Form) {
        self.all.insert(id, form);
        self.latest = Some(id);
    }

    fn latest(&self) -> Option<&Form> {
        self.all.get(&self.latest?)
    }

    fn get(&self, id: Id) -> Option<(&Form, Standing)> {
        let (form, latest) = (self.all.get(&id)?, self.latest()?);
        let standing = if Some(id) == self.latest {
            Standing::Current
        } else if form.key == latest.key && form.round.number >= latest.round.first {
            Standing::Restarted
        } else {
            Standing::Superseded
        };
        Some((form, standing))
    }
}
