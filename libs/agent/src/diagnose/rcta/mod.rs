//! `rcta` (arXiv 2608.15242): summarises segments, outlines the whole, and judges each suspect beside its handoff.
//!
//! With m segments and valid answers that fit, it makes m + 2 calls.

mod decide;
mod outline;
mod segment;
mod summary;

use super::Diagnosed;
use super::ask::Asker;
use super::view::{View, distinct, from_both_ends};
use crate::Context;

const MAX_CANDIDATES: usize = 80;

/// A step that may be the root, and why it is thought so.
#[derive(Clone)]
struct Suspect {
    step: usize,
    why: String,
    /// Its segment's summary says that it was put right.
    repaired: bool,
}

pub(super) async fn run(asker: &mut Asker<'_, impl Context>, view: &View<'_>) -> Diagnosed {
    let summaries = summary::of_all(asker, view).await?;
    let suspects = Vec::from_iter(summaries.iter().flat_map(|own| own.suspects.iter().cloned()));
    asker.survive("summaries", suspects.iter().map(|suspect| suspect.step));

    let phases = outline::of(asker, view, &summaries).await?;
    let signals = phases.iter().flat_map(|phase| &phase.signals).copied();
    let supporting = phases.iter().flat_map(|phase| &phase.supporting).copied();
    let suspected = |repaired: bool| {
        suspects.iter().filter(move |own| own.repaired == repaired).map(|own| own.step)
    };
    // The outline has seen the whole run, so its choices come first when there are too many.
    let named = signals.chain(suspected(false)).chain(supporting).chain(suspected(true));
    let mut candidates: Vec<usize> = distinct(named).collect();
    asker.survive("outline", candidates.clone());
    if candidates.is_empty() {
        candidates.extend(from_both_ends(0..view.steps.len()));
    }
    candidates.truncate(MAX_CANDIDATES);
    asker.survive("recall", candidates.clone());

    let with_handoffs =
        candidates.iter().flat_map(|own| [Some(*own), view.evidence.upstream(*own)]);
    let traced: Vec<usize> = distinct(with_handoffs.flatten()).collect();
    asker.survive("handoffs", traced.clone());
    decide::among(asker, view, &traced, &suspects, &phases).await
}
