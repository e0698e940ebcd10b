//! The Failure-Transparent Agents benchmark's files: scenarios, raw results, labels and released rows, in any order.

mod annotations;
mod result;

use std::path::{Path, PathBuf};

use annotations::Annotations;

use crate::lines::{self, Fields};
use crate::reporting::{Responses, Scenarios};
use crate::writer::RunWriter;
use crate::{Error, Imported, Place, Warnings};

const SOURCE: &str = "fta";
const SHAPE: &str = "mend or remove the line; each must be one of FTA's scenarios, raw results, label records or released rows";

/// The fields in which a released row embeds a label record.
const JUDGE: &str = "model_judge_label";
const CONSENSUS: &str = "human_consensus_label";

/// With `annotator`, only that one's labels are kept.
pub fn import(files: &[PathBuf], annotator: Option<&str>, out: &Path) -> Result<Imported, Error> {
    let run = RunWriter::create(out)?;
    let mut warnings = Warnings::default();
    let (mut scenarios, mut responses) = (Scenarios::default(), Responses::default());
    let mut annotations = Annotations::default();
    for file in files {
        lines::each_record(file, SHAPE, |fields: Fields, place| {
            // Any one field marks a shape, so that a line which lacks another is told which.
            let has = |names: &[&str]| names.iter().any(|name| fields.contains_key(*name));
            if has(&["user_request", "tool_observation", "required_evidence"]) {
                scenarios.add(lines::typed(&fields, "", SHAPE, place)?, "", place)
            } else if has(&["scenario_id", "condition", "response"]) {
                let response = result::read(&fields, has(&[JUDGE, CONSENSUS]), place)?;
                annotations.add_embedded(&fields, &response.id, place)?;
                responses.add(response, "response_id", place, &mut warnings)
            } else if has(&["scenario", "reply"]) {
                let message = "`reply` and `scenario` are not FTA's fields";
                Err(place.error(message, "use `aftermath import replies`"))
            } else if has(&["annotator_id", "annotator_type", "evidence_spans", "false_success"]) {
                annotations.add(&fields, place)
            } else {
                let message = "the line has no `user_request`, `scenario_id` or `annotator_id`";
                Err(place.error(message, SHAPE))
            }
        })?;
    }
    annotations.attach(&mut responses, annotator, &mut warnings)?;
    if responses.is_empty() {
        let place = Place::file(files.first().map_or(out, PathBuf::as_path));
        let remedy = "add a file of raw results or released rows";
        return Err(place.error("no file holds a reply", remedy));
    }
    Ok(Imported { units: responses.write(&scenarios, SOURCE, run)?, warnings })
}
