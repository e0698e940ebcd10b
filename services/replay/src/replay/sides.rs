//! A replay as one side of a comparison.

use std::collections::BTreeMap;

use aftermath_eval::{LabelSource, Origin, Rules, Side};
use aftermath_spec::Case;

use super::Replay;
use crate::Error;

impl Replay {
    pub fn side(&self, rules: Rules) -> Result<Side, Error> {
        self.fold_units(rules, Side::default, Side::add, Side::merge)
    }

    pub fn origin(&self, run: &str) -> Origin {
        let (telemetry, incomplete) = (self.digest(), self.incomplete());
        Origin { run: run.into(), telemetry, incomplete, ..Origin::default() }
    }

    pub fn labels(&self) -> &LabelSource {
        &self.labelling.source
    }

    /// The cases that both have, but with another setup or oracle.
    pub fn cases_unlike(&self, other: &Self) -> Vec<String> {
        let [ours, theirs] = [self, other].map(|replay| {
            let cases = replay.runs.iter().flat_map(|run| run.current_cases());
            cases.map(|case| (case.id(), case)).collect::<BTreeMap<&str, &Case>>()
        });
        let differs = |(id, case): &(&str, &Case)| {
            theirs.get(id).is_some_and(|it| it.freeze() != case.freeze())
        };
        ours.into_iter().filter(differs).map(|(id, _)| id.into()).collect()
    }
}
