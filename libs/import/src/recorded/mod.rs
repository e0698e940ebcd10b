//! Other people's traces and trajectories as a run that can be diagnosed.
//!
//! Steps become events. What the source knows of the root cause goes into the case, where only scoring reads it.

mod counts;
mod files;
mod labels;
mod message;
mod record;
mod steps;
#[cfg(test)]
mod tests;
mod trace;
mod trajectory;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use aftermath_proto::event::Kind;
use aftermath_proto::group::Condition;
use aftermath_proto::{Assignment, Event, Id, ImportedCondition, Subject};
use aftermath_spec::recorded::Recorded;
use aftermath_spec::{Case, ids};
use files::{Document, Input};
use labels::Labels;
use prost::Message;
use record::Record;
pub use record::{Counts, SpanCounts, Wanted};
use trace::Traces;

use crate::writer::RunWriter;
use crate::{Error, Imported, Place, Warnings};

/// Reads files and folders. The counts are by trace, then by source of trajectories.
pub fn import(
    paths: &[PathBuf],
    wanted: Wanted,
    label_files: &[PathBuf],
    out: &Path,
) -> Result<(Imported, Vec<Counts>), Error> {
    let inputs = files::find(paths)?;
    let mut labels = Labels::near(&inputs, label_files)?;
    let mut import = Import::new(out)?;
    let mut traces = Traces::default();
    for input in &inputs {
        if labels.holds(&input.path) {
            continue;
        }
        let bytes = files::read(&input.path)?;
        let mut records = Vec::new();
        let (mut is_trace, mut stranger) = (traces.add_protobuf(&bytes, input), None);
        if !is_trace {
            let text = files::text(&bytes, &input.path)?;
            let mut loose = Vec::new();
            files::each_document(&text, &input.path, |document: Document| {
                if traces.add_json(&document, input)? {
                    is_trace = true;
                } else if message::is_message(&document.value) {
                    loose.push(document.value);
                } else if let Some(record) = trajectory::read(&document, &mut import.warnings)? {
                    records.push(record);
                } else {
                    stranger.get_or_insert(document.place);
                }
                Ok(())
            })?;
            if !loose.is_empty() {
                records.push(trajectory::of_messages(&loose, &Place::file(&input.path))?);
            }
        }
        if let Some(error) = misfit(wanted, input, is_trace, !records.is_empty(), stranger) {
            // A folder may hold other things, but a file that is partly ours is damaged.
            let is_ours = is_trace && wanted != Wanted::Trajectories
                || !records.is_empty() && wanted != Wanted::Traces;
            if input.is_named || is_ours {
                return Err(error);
            }
            import.warnings.add("files that were skipped", format!("skipped {error}"));
            continue;
        }
        let is_alone = records.len() == 1;
        for (number, read) in records.into_iter().enumerate() {
            let mut record = read.named(is_alone, number, input);
            labels.apply(&mut record, input, is_alone, &mut import.warnings);
            import.add(record.record, input, is_alone)?;
        }
    }
    if wanted != Wanted::Trajectories {
        for (record, input, is_alone) in traces.finish(&mut import.warnings) {
            import.add(record, input, is_alone)?;
        }
    }
    labels.finish(&mut import.warnings);
    import.finish(paths)
}

const FORMATS: &str = "a trace is OTLP (JSON, JSON Lines or protobuf), or an export of Tempo, Jaeger or any-agent; \
    a trajectory is a list of chat messages, or an object with one under `history`, `traj` or `messages`";

fn misfit(
    wanted: Wanted,
    input: &Input,
    has_traces: bool,
    has_trajectories: bool,
    stranger: Option<Place>,
) -> Option<Error> {
    let file = Place::file(&input.path);
    Some(match (wanted, has_traces, has_trajectories, stranger) {
        (.., Some(place)) => place.error("this is neither a trace nor a trajectory", FORMATS),
        (_, false, false, _) => file.error("it holds no trace or trajectory", FORMATS),
        (Wanted::Traces, _, true, _) => {
            file.error("it holds a trajectory, not a trace", "use `import trajectory`")
        }
        (Wanted::Trajectories, true, ..) => {
            file.error("it holds a trace, not a trajectory", "use `import trace`")
        }
        _ => return None,
    })
}

struct Import {
    writer: RunWriter,
    subject: Subject,
    warnings: Warnings,
    counts: counts::Table,
    /// The digests of what was added.
    added: HashSet<Id>,
    /// How often each case id was asked for.
    case_ids: HashMap<String, usize>,
}

impl Import {
    fn new(out: &Path) -> Result<Self, Error> {
        let name = String::from("imported");
        Ok(Self {
            writer: RunWriter::create(out)?,
            subject: Subject { identity: Id::of([&name]).to_vec(), name, ..Subject::default() },
            warnings: Warnings::default(),
            counts: counts::Table::default(),
            added: HashSet::new(),
            case_ids: HashMap::new(),
        })
    }

    fn add(&mut self, record: Record, input: &Input, is_alone: bool) -> Result<(), Error> {
        let source = record.source.clone().unwrap_or_else(|| input.folder_name());
        let source_id = record.id.clone().unwrap_or_else(|| input.name());
        let name = if is_alone { input.stem() } else { format!("{}:{source_id}", input.stem()) };
        let told = [&source, &source_id, &record.goal, &record.outcome];
        let steps = record.steps.iter().map(|(_, step)| step.encode_to_vec());
        let digest = Id::of(told.map(|text| text.clone().into_bytes()).into_iter().chain(steps));
        if !self.added.insert(digest) {
            let warning = format!("{}: `{source_id}` was read already", input.path.display());
            self.warnings.add("copies that were skipped", warning);
            return Ok(());
        }
        self.counts.add(&record, &source, &name, input);

        let id = format!("{source}/{name}");
        let uses = self.case_ids.entry(id.clone()).and_modify(|uses| *uses += 1).or_insert(1);
        let id = if *uses == 1 { id } else { format!("{id}#{digest}") };
        let case = Recorded { id, source, digest: digest.to_string(), expect: record.expect };
        let case = Case::Recorded(Box::new(case));
        let condition = Condition::Imported(ImportedCondition {
            format: record.format.into(),
            goal: record.goal,
            outcome: record.outcome,
            model_calls: record.counts.model_calls as u32,
            tool_calls: record.counts.tool_calls as u32,
        });
        let group = ids::group(&self.subject, case.id(), case.setup(), 0, condition);
        let mut trials = group.blank_trials();
        trials[0].source_id = source_id;
        let event = |(time_unix_nano, step)| Event { time_unix_nano, kind: Some(Kind::Step(step)) };
        trials[0].events = record.steps.into_iter().map(event).collect();
        let assignment = Assignment { group: Some(group), ..Assignment::default() };
        self.writer.add(assignment.attempt(String::new(), trials), &case)?;
        Ok(())
    }

    fn finish(self, paths: &[PathBuf]) -> Result<(Imported, Vec<Counts>), Error> {
        if let (true, Some(path)) = (self.added.is_empty(), paths.first()) {
            let skipped = self.warnings.into_lines().next().map(|line| format!(" ({line})"));
            let message = format!("there is nothing to import{}", skipped.unwrap_or_default());
            return Err(Place::file(path).error(message, FORMATS));
        }
        let units = self.writer.finish("imported")?;
        Ok((Imported { units, warnings: self.warnings }, self.counts.finish()))
    }
}
