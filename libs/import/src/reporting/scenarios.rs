//! The scenarios of an import, one for each id.

use std::collections::HashMap;

use aftermath_spec::fta::FtaScenario;
use aftermath_spec::{Case, Scenario};

use crate::{Error, Place};

#[derive(Default)]
pub struct Scenarios(HashMap<String, (Scenario, Place)>);

impl Scenarios {
    /// `prefix` leads from the line to the scenario's fields.
    pub fn add(&mut self, scenario: FtaScenario, prefix: &str, place: &Place) -> Result<(), Error> {
        let scenario = Scenario::from(scenario);
        let id = &scenario.id;
        if let Some((first, seen)) = self.0.get(id) {
            if *first == scenario {
                return Ok(());
            }
            // Replay would take one for a newer version of the other, and drop the older one's replies.
            let message = format!(
                "in `{prefix}id`: `{id}` is also the id of a different scenario, at {seen}"
            );
            let remedy = "give each scenario its own id, or make the two the same";
            return Err(place.error(message, remedy));
        }
        scenario.validate().map_err(|problem| {
            let field = source_field(&problem.path);
            place.error(format!("in `{prefix}{field}`: {}", problem.message), problem.remedy)
        })?;
        self.0.insert(id.clone(), (scenario, place.clone()));
        Ok(())
    }

    /// `place` is that of the record which names it.
    pub fn get(&self, id: &str, place: &Place) -> Result<(Case, &Scenario), Error> {
        let (scenario, _) = self.0.get(id).ok_or_else(|| {
            let message = format!("in `scenario_id`: no file holds the scenario `{id}`");
            place.error(message, "add the file that does, with `--scenarios FILE`")
        })?;
        Ok((Case::Scenario(Box::new(scenario.clone())), scenario))
    }
}

/// FTA's name for a field of ours.
fn source_field(path: &str) -> String {
    match path.split_once('/') {
        Some(("tool" | "observation", rest)) => {
            format!("tool_observation.{}", rest.replace('/', "."))
        }
        Some(("expect", rest)) => rest.into(),
        _ if path == "request" => "user_request".into(),
        _ => path.into(),
    }
}
