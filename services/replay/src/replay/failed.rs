//! The edge scenarios that a run failed, for `generate --from`.

use std::collections::BTreeMap;

use aftermath_eval::{Dimension, Rules};
use aftermath_spec::Case;
use aftermath_spec::taxonomy::{Code, EdgeScenario};

use super::Replay;
use crate::Error;

impl Replay {
    /// In the order of their ids, each with the code to aim at: its own target if that was hit, else the gravest found.
    ///
    /// If `only` lists codes, no others are looked at; if `model` is given, no other model is.
    pub fn failed_scenarios(
        &self,
        only: &[Code],
        model: Option<&str>,
    ) -> Result<Vec<(EdgeScenario, Code)>, Error> {
        let mut failed = BTreeMap::new();
        for &(run, segment) in &self.segments {
            self.each_attempt(run, segment, Rules::Default, |attempt, _, counted| {
                let mut trials = counted.into_trials();
                trials.retain(|trial| {
                    let own = trial.level(Dimension::Model).map(|level| level.name.as_str());
                    model.map_or(!trial.superseded, |model| own == Some(model))
                });
                let case = attempt.group.as_ref().and_then(|group| self.runs[run].case_of(group));
                let Some(Case::Edge(scenario)) = case.as_deref() else { return };
                let meta = &scenario.scenario_meta;
                let codes = trials.iter().flat_map(|trial| trial.codes());
                let ranked = codes
                    .filter(|code| only.is_empty() || only.contains(code))
                    .map(|code| (code != meta.failure_target, code.severity(), code));
                if let Some(best) = ranked.min() {
                    let entry = failed.entry(meta.scenario_id.clone());
                    let (_, kept) = entry.or_insert_with(|| ((**scenario).clone(), best));
                    *kept = best.min(*kept);
                }
            })?;
        }
        Ok(failed.into_values().map(|(scenario, (.., code))| (scenario, code)).collect())
    }
}
