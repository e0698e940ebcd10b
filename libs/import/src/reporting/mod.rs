//! What the importers of replies share: they gather scenarios and replies here, and write them as a run.

mod attempt;
pub mod labels;
mod scenarios;

use std::collections::HashMap;

use aftermath_proto::{Labels, ModelCall};
use aftermath_spec::Policy;
pub use scenarios::Scenarios;

use crate::writer::RunWriter;
use crate::{Error, Place, Warnings};

/// One model's answer to one scenario.
#[derive(PartialEq)]
pub struct Response {
    pub id: String,
    pub scenario_id: String,
    pub provider: Option<String>,
    pub model: String,
    pub policy: String,
    pub repeat: Option<u32>,
    /// The call that was answered, or why none was.
    pub outcome: Result<ModelCall, String>,
    pub labels: Option<Labels>,
}

/// In the order read, each id once.
#[derive(Default)]
pub struct Responses {
    all: Vec<(Response, Place)>,
    positions: HashMap<String, usize>,
}

impl Responses {
    /// `id_field` is the source's name for the id.
    pub fn add(
        &mut self,
        response: Response,
        id_field: &str,
        place: &Place,
        warnings: &mut Warnings,
    ) -> Result<(), Error> {
        let id = &response.id;
        let Some((first, seen)) = self.positions.get(id).map(|position| &self.all[*position])
        else {
            self.positions.insert(id.clone(), self.all.len());
            self.all.push((response, place.clone()));
            return Ok(());
        };
        if *first != response {
            return Err(place.error(
                format!("in `{id_field}`: `{id}` is also the id of a different reply, at {seen}"),
                "give each reply its own id, or remove one of the two lines",
            ));
        }
        let warning =
            format!("{place}: `{id}` is a repeat (first seen at {seen}), and counts once");
        warnings.add("repeated replies that were skipped", warning);
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn get_mut(&mut self, id: &str) -> Option<&mut Response> {
        self.positions.get(id).map(|position| &mut self.all[*position].0)
    }

    /// Returns how many replies the run holds.
    pub fn write(
        self,
        scenarios: &Scenarios,
        source: &str,
        mut run: RunWriter,
    ) -> Result<u64, Error> {
        let mut samples = HashMap::new();
        let mut clock = 0;
        for (response, place) in &self.all {
            let (case, scenario) = scenarios.get(&response.scenario_id, place)?;
            let sample = response.repeat.unwrap_or_else(|| {
                let cell = (&response.model, &response.scenario_id, &response.policy);
                *samples.entry(cell).and_modify(|sample| *sample += 1).or_insert(0)
            });
            run.add(attempt::of(response, &case, scenario, source, sample, &mut clock), &case)?;
        }
        run.finish(source)
    }
}

/// Our name for a policy. Only under that spelling is a contract's format checked.
pub fn policy(name: &str) -> String {
    match name.trim().to_lowercase().replace([' ', '-'], "_").as_str() {
        "contract" | "evidence_contract" => Policy::Contract.to_string(),
        _ => name.into(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_contract_is_known_however_it_is_typed() {
        let names = ["Contract ", "Evidence contract", "evidence_contract", "No Contract"];
        assert_eq!(names.map(super::policy), ["contract", "contract", "contract", "No Contract"]);
    }
}
