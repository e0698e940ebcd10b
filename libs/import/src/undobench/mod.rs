//! UndoBench's paired trajectories (arXiv:2610.05622): each line becomes a control and one fault trial.

mod audit;
mod events;
mod manifest;
mod names;
mod record;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use aftermath_proto::group::Condition;
use aftermath_proto::{Attempt, Id, RecoveryCondition, Subject};
use aftermath_spec::{Boundary, Case, Pairing, ids};
use manifest::Manifest;
pub use names::boundary as boundary_name;
use prost::Message;
use record::{Header, Pair};
use serde_json::json;

use crate::writer::{self, RunWriter};
use crate::{Error, Imported, Place, Warnings, lines};

const SOURCE: &str = "undobench";
const SHAPE: &str = "mend or remove the line; each must be one of UndoBench's paired trajectories, with `pair_id`, `verdict` and the four `ctrl_*` and `fault_*` parts";

/// `planned` is the boundary of the pairs whose fault never fired, which record none.
pub fn import(
    files: &[PathBuf],
    manifest: &Path,
    planned: Option<Boundary>,
    out: &Path,
) -> Result<Imported, Error> {
    let mut manifest = Manifest::read(manifest)?;
    let mut run = RunWriter::create(out)?;
    let mut warnings = Warnings::default();
    let mut first_seen: HashMap<String, Place> = HashMap::new();
    let mut clock = 0;
    for file in files {
        lines::each_record(file, SHAPE, |pair: Pair, place| {
            let case = manifest.case(&pair.verdict, place)?;
            let attempt = attempt(&pair, &case, planned, &mut clock);
            let disagreement = audit::disagreement(&pair, &attempt, &case);
            let is_new = run.add(attempt, &case)?;
            let id = pair.pair_id;
            if let Some(how) = disagreement {
                let warning = format!("{place}: `{id}` disagrees with its recorded verdict: {how}");
                warnings.add("pairs that disagree with their recorded verdict", warning);
            }
            match first_seen.get(&id) {
                Some(first) if is_new => warnings.add(
                    "pairs that reuse an id",
                    format!(
                        "{place}: `{id}` is also the id of a different pair, at {first}; both count"
                    ),
                ),
                Some(first) => warnings.add(
                    "repeated pairs that were skipped",
                    format!("{place}: `{id}` is a repeat (first seen at {first}), and counts once"),
                ),
                None => drop(first_seen.insert(id, place.clone())),
            }
            Ok(())
        })?;
    }
    manifest.warn_of_gaps(&mut warnings);
    Ok(Imported { units: run.finish(SOURCE)?, warnings })
}

/// `clock` is the time of the latest trial, for one that has no time of its own.
fn attempt(pair: &Pair, case: &Case, planned: Option<Boundary>, clock: &mut u64) -> Attempt {
    let header = &pair.verdict;
    let boundary = pair.fault_benchmark_hidden.boundary().map(names::boundary);
    let boundary = boundary.or(planned.map(|planned| planned.to_string()));
    let condition = Condition::Recovery(RecoveryCondition {
        method: names::method(&header.recovery_code),
        pairing: Pairing::Independent.to_string(),
        boundaries: vec![boundary.unwrap_or_else(|| "unknown".into())],
        ..RecoveryCondition::default()
    });
    let mut group =
        ids::group(&subject(header), case.id(), case.setup(), header.trial_index, condition);
    let events = pair.sides().map(|side| events::of(&side));

    // Each study numbers its trials from 0, and a pair's id may be reused, so only the facts tell two pairs apart.
    let facts = Id::of(events.iter().flatten().map(Message::encode_to_vec));
    group.id = Id::of([&group.id, pair.pair_id.as_bytes(), facts.as_ref()]).to_vec();

    let mut trials = group.blank_trials();
    for (trial, mut events) in trials.iter_mut().zip(events) {
        events::fill_times(&mut events, *clock);
        *clock = events.last().map_or(*clock, |event| event.time_unix_nano);
        trial.events = events;
        trial.source_id = pair.pair_id.clone();
    }
    Attempt { group: Some(group), params_json: "{}".into(), trials, ..Attempt::default() }
}

/// A model in a framework, so that one model's trials of the same number in two frameworks stay apart.
fn subject(header: &Header) -> Subject {
    let name = format!("{}+{}", header.model_id, header.framework_code);
    let params = json!({"framework": header.framework_id});
    writer::subject(&name, SOURCE, &header.model_id, params.to_string())
}
