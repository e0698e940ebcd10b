//! The recovery track's cells: workflows by method, each with the faults that it can have.

use std::collections::{BTreeMap, BTreeSet};

use aftermath_proto::RecoveryCondition;
use aftermath_proto::group::Condition;
use aftermath_spec::sweep::Recovery;
use aftermath_spec::{Boundary, Case, Fault, Problem, Track, Workflow};

use super::{Plan, select};
use crate::Catalogue;

impl Plan {
    pub(super) fn add_recovery(&mut self, catalogue: &Catalogue) -> Result<(), Problem> {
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
