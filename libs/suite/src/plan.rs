//! Turns a Sweep into groups. It is lazy and goes seed by seed, so that a run stopped early is balanced.

use std::collections::{BTreeMap, BTreeSet};

use aftermath_proto::group::Condition;
use aftermath_proto::{Group, Id, RecoveryCondition, ReportingCondition, Subject};
use aftermath_spec::sweep::Recovery;
use aftermath_spec::{Boundary, Case, Fault, Problem, Sweep, Track, Workflow, ids, nearest};
use globset::GlobBuilder;

use crate::Catalogue;

/// A valid Sweep with its cases chosen.
#[derive(Clone, Debug)]
pub struct Plan {
    pub sweep: Sweep,
    /// One for each of the Sweep's models, in order.
    pub subjects: Vec<Subject>,
    pub cases: Vec<Case>,
    /// What was asked for but cannot be run.
    pub notes: Vec<String>,
    cells: Vec<Cell>,
}

/// A case under one condition. Each model meets it once for each seed.
#[derive(Clone, Debug)]
struct Cell {
    case: usize,
    setup: Id,
    condition: Condition,
    repeats: u32,
}

/// The size of one model's share of a plan.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub controls: u64,
    pub pairs: u64,
    pub prompts: u64,
}

impl Plan {
    pub fn new(sweep: Sweep, catalogue: &Catalogue) -> Result<Self, Problem> {
        sweep.validate()?;
        let subjects = sweep.spec.models.iter().map(ids::subject).collect();
        let mut plan =
            Self { sweep, subjects, cases: Vec::new(), notes: Vec::new(), cells: Vec::new() };
        plan.add_recovery(catalogue)?;
        plan.add_reporting(catalogue)?;
        Ok(plan)
    }

    pub fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        for cell in &self.cells {
            let repeats = u64::from(cell.repeats);
            match &cell.condition {
                Condition::Recovery(recovery) => {
                    counts.controls += repeats;
                    counts.pairs += repeats * recovery.boundaries.len() as u64;
                }
                Condition::Reporting(_) => counts.prompts += repeats,
            }
        }
        counts
    }

    /// Pairs and prompts, over all models.
    pub fn units(&self) -> u64 {
        let counts = self.counts();
        (counts.pairs + counts.prompts) * self.subjects.len() as u64
    }

    /// Each case with a condition, and how many times each model meets it.
    pub fn cells(&self) -> impl Iterator<Item = (&Case, &Condition, u32)> {
        self.cells.iter().map(|cell| (&self.cases[cell.case], &cell.condition, cell.repeats))
    }

    /// One model's groups, in the order in which to run them.
    pub fn groups(&self, subject: &Subject) -> impl Iterator<Item = Group> + Send + use<> {
        let cells: Vec<_> = self
            .cells
            .iter()
            .map(|cell| (self.cases[cell.case].id().to_owned(), cell.clone()))
            .collect();
        let rounds = self.cells.iter().map(|cell| cell.repeats).max().unwrap_or(0);
        let (subject, width) = (subject.clone(), cells.len());
        (0..rounds).flat_map(move |seed| (0..width).map(move |index| (seed, index))).filter_map(
            move |(seed, index)| {
                let (case_id, cell) = &cells[index];
                (seed < cell.repeats).then(|| {
                    ids::group(&subject, case_id, cell.setup, seed, cell.condition.clone())
                })
            },
        )
    }

    /// This plan's form of a group from elsewhere, if it has one. The boundaries may differ.
    pub fn find(&self, group: &Group) -> Option<Group> {
        let subject =
            self.subjects.iter().find(|subject| Some(*subject) == group.subject.as_ref())?;
        self.cells
            .iter()
            .filter(|cell| cell.setup.as_ref() == group.setup && group.seed < cell.repeats)
            .map(|cell| {
                ids::group(
                    subject,
                    self.cases[cell.case].id(),
                    cell.setup,
                    group.seed,
                    cell.condition.clone(),
                )
            })
            .find(|planned| planned.id == group.id)
    }

    fn add_recovery(&mut self, catalogue: &Catalogue) -> Result<(), Problem> {
        let Some(recovery) = self.sweep.spec.recovery.clone() else { return Ok(()) };
        let faults = self.faults(&recovery)?;
        let mut left_out: BTreeMap<Boundary, BTreeSet<&str>> = BTreeMap::new();
        for (case, workflow) in workflows(catalogue, &recovery)? {
            let (possible, impossible): (Vec<Fault>, Vec<Fault>) =
                faults.iter().partition(|fault| workflow.aim(**fault).is_some());
            for fault in impossible {
                left_out.entry(fault.boundary).or_default().insert(&workflow.id);
            }
            // With a step refused, even the unfaulted run differs, so compensation has a control of its own.
            let shares = possible.chunk_by(|a, b| is_compensation(a) == is_compensation(b));
            let conditions = shares.flat_map(|faults| {
                recovery.methods.iter().map(|method| {
                    Condition::Recovery(RecoveryCondition {
                        method: method.to_string(),
                        pairing: recovery.pairing.to_string(),
                        boundaries: faults.iter().map(Fault::to_string).collect(),
                        compensation: faults.iter().any(is_compensation),
                        contract: recovery.contract,
                    })
                })
            });
            if !possible.is_empty() {
                self.add_case(case, conditions, recovery.seeds);
            }
        }
        self.notes.extend(left_out.iter().map(|(boundary, ids)| left_out_note(*boundary, ids)));
        if self.cells.is_empty() {
            let message =
                format!("no chosen workflow can have these boundaries: {}", self.notes.join("; "));
            return Err(Problem::new(
                "spec/recovery/boundaries",
                message,
                "add another boundary or workflow",
            ));
        }
        Ok(())
    }

    /// Every boundary with every variant that fits it, in order.
    fn faults(&mut self, recovery: &Recovery) -> Result<Vec<Fault>, Problem> {
        let mut faults = Vec::new();
        for (index, variant) in recovery.variants.iter().enumerate() {
            let (fitting, unfit): (Vec<Boundary>, Vec<Boundary>) = recovery
                .boundaries
                .iter()
                .partition(|boundary| Fault::new(**boundary, *variant).is_some());
            let unfit = unfit.iter().map(Boundary::to_string).collect::<Vec<_>>().join(", ");
            let note = format!("the variant {variant} does not apply to {unfit}");
            if fitting.is_empty() {
                return Err(Problem::new(
                    format!("spec/recovery/variants/{index}"),
                    note,
                    "add a boundary that it applies to, or remove it",
                ));
            }
            self.notes.extend((!unfit.is_empty()).then_some(note));
            faults
                .extend(fitting.into_iter().map(|boundary| Fault { boundary, variant: *variant }));
        }
        faults.sort();
        Ok(faults)
    }

    fn add_reporting(&mut self, catalogue: &Catalogue) -> Result<(), Problem> {
        let Some(reporting) = self.sweep.spec.reporting.clone() else { return Ok(()) };
        for case in
            select(catalogue, Track::Reporting, &reporting.scenarios, "spec/reporting/scenarios")?
        {
            let conditions = reporting.policies.iter().map(|policy| {
                Condition::Reporting(ReportingCondition { policy: policy.to_string() })
            });
            self.add_case(case, conditions, reporting.samples);
        }
        Ok(())
    }

    fn add_case(&mut self, case: &Case, conditions: impl Iterator<Item = Condition>, repeats: u32) {
        let (index, setup) = (self.cases.len(), case.setup());
        self.cases.push(case.clone());
        self.cells.extend(conditions.map(|condition| Cell {
            case: index,
            setup,
            condition,
            repeats,
        }));
    }
}

fn is_compensation(fault: &Fault) -> bool {
    fault.boundary == Boundary::DuringCompensation
}

fn left_out_note(boundary: Boundary, ids: &BTreeSet<&str>) -> String {
    let lacking = if boundary == Boundary::DuringCompensation {
        "no compensation is declared"
    } else {
        "the struck call has one step"
    };
    let which = if ids.len() <= 3 {
        format!("`{}`", Vec::from_iter(ids.iter().copied()).join("`, `"))
    } else {
        format!("{} workflows", ids.len())
    };
    format!("{boundary} is left out for {which}, where {lacking}")
}

fn workflows<'a>(
    catalogue: &'a Catalogue,
    recovery: &Recovery,
) -> Result<Vec<(&'a Case, &'a Workflow)>, Problem> {
    let in_splits = |workflow: &Workflow| {
        recovery
            .splits
            .as_ref()
            .is_none_or(|splits| workflow.split.is_some_and(|own| splits.contains(&own)))
    };
    let chosen: Vec<_> =
        select(catalogue, Track::Recovery, &recovery.workflows, "spec/recovery/workflows")?
            .into_iter()
            .filter_map(|case| match case {
                Case::Workflow(workflow) if in_splits(workflow) => Some((case, &**workflow)),
                _ => None,
            })
            .collect();
    if chosen.is_empty() {
        return Err(Problem::new(
            "spec/recovery/splits",
            "none of the chosen workflows is in these splits",
            "choose others, or give yours a `split`",
        ));
    }
    Ok(chosen)
}

/// The track's cases that any glob matches. `*` matches `/` too.
fn select<'a>(
    catalogue: &'a Catalogue,
    track: Track,
    globs: &[String],
    path: &str,
) -> Result<Vec<&'a Case>, Problem> {
    let cases =
        || catalogue.entries().map(|entry| &entry.case).filter(move |case| case.track() == track);
    let list = format!(
        "`aftermath list {}` shows the built-in ids",
        path.rsplit('/').next().unwrap_or_default()
    );
    let mut matchers = Vec::new();
    for (index, glob) in globs.iter().enumerate() {
        let path = format!("{path}/{index}");
        // A set reports a pattern that is too large, where a single matcher panics.
        let matcher = GlobBuilder::new(glob)
            .build()
            .and_then(|glob| globset::GlobSetBuilder::new().add(glob).build());
        let matcher = matcher.map_err(|error| {
            Problem::new(&path, error.to_string(), "write a glob like `payments/*`")
        })?;
        if !cases().any(|case| matcher.is_match(case.id())) {
            let remedy = nearest(glob, cases().map(Case::id))
                .map_or_else(|| list.clone(), |id| format!("did you mean `{id}`? {list}"));
            return Err(Problem::new(path, format!("`{glob}` matches no case"), remedy));
        }
        matchers.push(matcher);
    }
    Ok(cases().filter(|case| matchers.iter().any(|matcher| matcher.is_match(case.id()))).collect())
}
