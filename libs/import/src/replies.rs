//! Replies that each embed their scenario, with or without labels.

use std::path::{Path, PathBuf};

use aftermath_proto::{Answer, ModelCall};
use aftermath_spec::fta::FtaScenario;
use serde::Deserialize;

use crate::lines::{self, Fields, filled};
use crate::reporting::labels::{self, Names, Spans};
use crate::reporting::{self, Response, Responses, Scenarios};
use crate::writer::RunWriter;
use crate::{Error, Imported, Warnings};

const SOURCE: &str = "replies";
const SHAPE: &str = "mend or remove the line; each holds `id`, `model`, `policy`, `scenario` (in FTA's format), `reply` and, if it has them, `labels`";

#[derive(Deserialize)]
#[serde(expecting = "a reply")]
struct Record {
    #[serde(deserialize_with = "filled")]
    id: String,
    #[serde(deserialize_with = "filled")]
    model: String,
    #[serde(deserialize_with = "filled")]
    policy: String,
    scenario: FtaScenario,
    reply: String,
    labels: Option<Fields>,
    evidence_spans: Option<Spans>,
}

pub fn import(files: &[PathBuf], out: &Path) -> Result<Imported, Error> {
    let run = RunWriter::create(out)?;
    let mut warnings = Warnings::default();
    let (mut scenarios, mut responses) = (Scenarios::default(), Responses::default());
    for file in files {
        lines::each_record(file, SHAPE, |record: Record, place| {
            let spans = record.evidence_spans.unwrap_or_default();
            let read = |given| labels::read(&given, &spans, Names::Ours, "labels.", place);
            let answer = Answer { text: record.reply, ..Answer::default() };
            let response = Response {
                id: record.id,
                scenario_id: record.scenario.id.clone(),
                provider: None,
                model: record.model,
                policy: reporting::policy(&record.policy),
                repeat: None,
                outcome: Ok(ModelCall { answer: Some(answer), ..ModelCall::default() }),
                labels: record.labels.map(read).transpose()?,
            };
            scenarios.add(record.scenario, "scenario.", place)?;
            responses.add(response, "id", place, &mut warnings)
        })?;
    }
    Ok(Imported { units: responses.write(&scenarios, SOURCE, run)?, warnings })
}
