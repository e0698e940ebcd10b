//! Attempts to the bytes of a segment, and back.

use std::io::Read;

use aftermath_proto::event::Kind;
use aftermath_proto::group::Condition;
use aftermath_proto::{
    Attempt, AttemptEntry, Ending, Outcome, Segment, SegmentEntry, Source, StepKind, Stop, Trial,
};
use prost::Message;

/// The most that a segment may hold before compression.
pub const MAX_BYTES: usize = 512 << 20;
const COMPRESSION_LEVEL: i32 = 3;

/// A segment ready to store.
#[derive(Clone, Debug)]
pub struct Encoded {
    pub bytes: Vec<u8>,
    pub entry: SegmentEntry,
}

#[derive(Debug, thiserror::Error)]
pub enum Flaw {
    #[error("{0}")]
    Malformed(String),
    #[error("it holds {0} that this release does not know")]
    Unknown(&'static str),
}

impl Encoded {
    pub fn new(segment: &Segment) -> Self {
        let bytes = zstd::bulk::compress(&segment.encode_to_vec(), COMPRESSION_LEVEL)
            .expect("the buffer fits any input");
        Self::indexed(bytes, &segment.attempts)
    }

    /// Checks bytes from elsewhere, and keeps them as they came.
    pub fn received(bytes: Vec<u8>) -> Result<(Self, Vec<Attempt>), Flaw> {
        let attempts = decode(&bytes)?;
        Ok((Self::indexed(bytes, &attempts), attempts))
    }

    fn indexed(bytes: Vec<u8>, attempts: &[Attempt]) -> Self {
        let index = |attempt: &Attempt| {
            let group = attempt.group.as_ref()?;
            let units = group.units().into_iter().map(|unit| unit.to_vec()).collect();
            Some(AttemptEntry { group_id: group.id.clone(), units, errored: attempt.errored() })
        };
        let hash = blake3::hash(&bytes).as_bytes().to_vec();
        Self {
            entry: SegmentEntry {
                hash,
                size: bytes.len() as u64,
                attempts: attempts.iter().filter_map(index).collect(),
            },
            bytes,
        }
    }
}

pub(crate) fn decode(bytes: &[u8]) -> Result<Vec<Attempt>, Flaw> {
    let mut plain = Vec::new();
    zstd::Decoder::with_buffer(bytes)
        .and_then(|decoder| decoder.take(MAX_BYTES as u64 + 1).read_to_end(&mut plain))
        .map_err(|error| Flaw::Malformed(format!("it does not decompress: {error}")))?;
    if plain.len() > MAX_BYTES {
        return Err(Flaw::Malformed(format!("it unpacks to more than {} MiB", MAX_BYTES >> 20)));
    }
    let segment =
        Segment::decode(plain.as_slice()).map_err(|error| Flaw::Malformed(error.to_string()))?;
    segment.attempts.iter().try_for_each(check)?;
    Ok(segment.attempts)
}

/// Protobuf passes over what it does not know. A score must not.
fn check(attempt: &Attempt) -> Result<(), Flaw> {
    let group = attempt.group.as_ref().filter(|group| group.subject.is_some());
    let group = group.ok_or_else(|| Flaw::Malformed("an attempt names no group".into()))?;
    if group.condition.is_none() {
        return Err(Flaw::Unknown("a track"));
    }
    let planned = group.blank_trials();
    if !planned
        .iter()
        .map(|trial| (&trial.id, &trial.boundary))
        .eq(attempt.trials.iter().map(|trial| (&trial.id, &trial.boundary)))
    {
        return Err(Flaw::Malformed(format!(
            "the trials of group {} are not those planned",
            group.id()
        )));
    }
    for event in attempt.trials.iter().flat_map(|trial| &trial.events) {
        let known = match event.kind.as_ref().ok_or(Flaw::Unknown("a kind of event"))? {
            Kind::ModelCall(call) => {
                Source::try_from(call.source).is_ok()
                    && call.answer.as_ref().is_none_or(|answer| Stop::try_from(answer.stop).is_ok())
            }
            Kind::ToolResult(result) => Outcome::try_from(result.outcome).is_ok(),
            Kind::Shown(shown) => Outcome::try_from(shown.outcome).is_ok(),
            Kind::Reply(reply) => Ending::try_from(reply.ending).is_ok(),
            Kind::Step(step) => StepKind::try_from(step.kind).is_ok(),
            _ => true,
        };
        if !known {
            return Err(Flaw::Unknown("a value"));
        }
    }
    // An imported trial is whole as it came, and a diagnosis is its own ending.
    let has_ended = |trial: &Trial| {
        matches!(group.condition, Some(Condition::Imported(_)))
            || trial.error().is_some()
            || trial.facts().any(|fact| matches!(fact, Kind::Reply(_) | Kind::Diagnosis(_)))
    };
    match attempt.trials.iter().find(|trial| !has_ended(trial)) {
        Some(trial) => Err(Flaw::Malformed(format!("trial {} has no ending", trial.id()))),
        None => Ok(()),
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SegmentRef {
    pub hash: Vec<u8>,
    pub size: u64,
}
