//! One run, indexed: which of its attempts count, and under which oracle.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use aftermath_archive::{History, Run};
use aftermath_eval::{Level, Rules, Scored, SubjectLabel};
use aftermath_proto::{Attempt, Group, Id};
use aftermath_spec::{Case, Problem, Track};
use aftermath_suite::{Entry, Source};

use crate::retries::Retries;
use crate::supersession::{Standing, Supersession};
use crate::{Error, end_state};

pub(crate) struct Frozen {
    pub run: Run,
    pub history: History,
    pub errored_groups: HashSet<Id>,
    pub retries: Retries,
    /// Those of the latest plan's frozen cases.
    pub tracks: BTreeSet<Track>,
    /// By setup, with the oracle that was frozen last.
    cases: BTreeMap<Id, Case>,
    /// The files of the oracles that were given from outside, by case id.
    sources: BTreeMap<String, Source>,
    /// Each case's latest setup, by id.
    current: BTreeMap<String, Id>,
    pub supersession: Supersession,
    /// Superseded results are counted, but not judged.
    pub hides_superseded: bool,
}

/// An attempt's trials that count.
pub(crate) enum Counted {
    Trials(Vec<Scored>),
    Superseded { units: u64 },
}

impl Counted {
    pub fn into_trials(self) -> Vec<Scored> {
        match self {
            Self::Trials(trials) => trials,
            Self::Superseded { .. } => Vec::new(),
        }
    }
}

impl Frozen {
    pub fn open(run: Run) -> Result<Self, Error> {
        let mut errored_groups = HashSet::new();
        let history = History::read_existing(&run, |_, attempt| {
            errored_groups.extend(attempt.errored.then(|| Id::from_field(&attempt.group_id)))
        })?;
        if history.plans.iter().any(|plan| plan.layer.is_some()) {
            return Err(Error::IsALayer(run.address()));
        }
        let mut cases = BTreeMap::new();
        let (mut current, mut tracks) = (BTreeMap::new(), BTreeSet::new());
        let mut supersession = Supersession::default();
        for (position, plan) in history.plans.iter().enumerate() {
            let thaw = |frozen| Case::thaw(frozen).map(|case| (case.setup(), case));
            let thawed: Result<Vec<_>, _> = plan.cases.iter().map(thaw).collect();
            let thawed = thawed.map_err(|source| Error::Case { run: run.address(), source })?;
            supersession.add(position, plan, &thawed);
            current.extend(thawed.iter().map(|(setup, case)| (case.id().into(), *setup)));
            tracks = thawed.iter().map(|(_, case)| case.track()).collect();
            cases.extend(thawed);
        }
        let sources = BTreeMap::new();
        Ok(Self {
            run,
            history,
            errored_groups,
            retries: Retries::default(),
            tracks,
            cases,
            sources,
            current,
            supersession,
            hides_superseded: false,
        })
    }

    /// Takes the entry's oracle for the run's case of that id. Returns whether the run has such a case.
    pub fn use_oracle(&mut self, entry: &Entry) -> Result<bool, Error> {
        let (id, setup) = (entry.case.id(), entry.case.setup());
        let Some(frozen) = self.current.get(id) else { return Ok(false) };
        if *frozen != setup {
            let fields = entry.case.setup_differences(&self.cases[frozen]);
            let message = format!(
                "the setup of `{id}` is not the one that was run: `{}` changed",
                fields.join("`, `")
            );
            let remedy = "only `expect`, `observe` and `split`, or an edge scenario's `expected_outcome`, can change in a replay; to try a new setup, run the sweep again";
            let problem =
                Problem::new(fields.first().cloned().unwrap_or_default(), message, remedy);
            return Err(entry.source.error(problem).into());
        }
        self.cases.insert(setup, entry.case.clone());
        self.sources.insert(id.into(), entry.source.clone());
        Ok(true)
    }

    /// Judges every trial of an attempt, whether or not it counts.
    pub fn judge(
        &self,
        attempt: &Attempt,
        label: &SubjectLabel,
        rules: Rules,
    ) -> Result<Vec<Scored>, Error> {
        let case = attempt.group.as_ref().and_then(|group| self.case_of(group));
        let case = &*case.ok_or_else(|| self.inconsistent("an attempt's case was never frozen"))?;
        let attempt = end_state::with_current_observations(attempt, case)
            .map_err(|problem| self.unanswerable(case, problem))?;
        let mut scored = aftermath_eval::score(&attempt, case, label, rules)
            .map_err(|error| self.inconsistent(&error.to_string()))?;
        if self.retries.has_damaging_control(&attempt) {
            scored.iter_mut().for_each(Scored::fail_control);
        }
        Ok(scored)
    }

    /// It needs the final oracles.
    pub fn read_retries(&self) -> Result<Retries, Error> {
        let mut retries = Retries::default();
        if self.errored_groups.is_empty() {
            return Ok(retries);
        }
        let mut segments = BTreeSet::new();
        History::read(&self.run, |segment, attempt| {
            // The run may have grown since it was opened.
            let is_known = segment < self.history.segments.len();
            let has_errored = self.errored_groups.contains(&Id::from_field(&attempt.group_id));
            segments.extend((is_known && has_errored).then_some(segment));
        })?;
        let anyone = SubjectLabel { level: Level::unranked(""), scripted: false };
        for segment in segments {
            for attempt in self.run.segment(&self.history.segments[segment])? {
                let Some(group) = &attempt.group else { continue };
                if self.errored_groups.contains(&group.id()) {
                    let scored = self.judge(&attempt, &anyone, Rules::Default)?;
                    retries.add(segment, &attempt, group, &scored);
                }
            }
        }
        let unfinished: HashSet<Id> = retries.unfinished.values().map(Group::id).collect();
        retries.discarded -= unfinished.len() as u64;
        Ok(retries)
    }

    pub fn count(
        &self,
        attempt: &Attempt,
        segment: usize,
        label: &SubjectLabel,
        rules: Rules,
    ) -> Result<Counted, Error> {
        let counts = |unit| self.retries.segment_of(unit).is_none_or(|counted| counted == segment);
        let units = attempt.group.iter().flat_map(|group| group.units());
        let units = units.filter(|unit| counts(*unit)).count() as u64;
        if units == 0 {
            return Ok(Counted::Trials(Vec::new()));
        }
        if self.hides_superseded && !attempt.group.iter().all(|group| self.is_current(group)) {
            return Ok(Counted::Superseded { units });
        }
        let is_listed = |trial: &Scored| match trial.role {
            aftermath_eval::Role::Control => !attempt.control_repeated,
            _ => counts(trial.id),
        };
        let trials = self.judge(attempt, label, rules)?;
        Ok(Counted::Trials(trials.into_iter().filter(is_listed).collect()))
    }

    pub fn case(&self, group: &Group) -> Option<&Case> {
        self.cases.get(&Id::from_field(&group.setup))
    }

    /// Every case that the run has had, by setup.
    pub fn cases(&self) -> &BTreeMap<Id, Case> {
        &self.cases
    }

    pub fn current_cases(&self) -> impl Iterator<Item = &Case> {
        self.current.values().map(|setup| &self.cases[setup])
    }

    /// Also finds a generated scenario, which only its group holds.
    pub fn case_of(&self, group: &Group) -> Option<Cow<'_, Case>> {
        self.case(group).map(Cow::Borrowed).or_else(|| Case::generated_for(group).map(Cow::Owned))
    }

    pub fn inconsistent(&self, reason: &str) -> Error {
        Error::Inconsistent { run: self.run.address(), reason: reason.into() }
    }

    fn unanswerable(&self, case: &Case, problem: Problem) -> Error {
        let name = format!("the frozen case `{}`", case.id());
        match self.sources.get(case.id()) {
            Some(source) => source.error(problem).into(),
            None => aftermath_suite::Error::in_file(name, problem.message, problem.remedy).into(),
        }
    }

    pub fn is_current(&self, group: &Group) -> bool {
        self.supersession.standing(group) == Standing::Current
    }
}
