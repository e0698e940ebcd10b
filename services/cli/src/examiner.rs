//! What `judge` and `diagnose` share: the one model that examines a frozen run, and the farm on which it fills a layer.

use std::path::Path;

use aftermath_proto::{Group, Subject};
use aftermath_spec::ids;
use aftermath_spec::sweep::SweepSpec;
use aftermath_suite::Plan;
use aftermath_telemetry::ServiceSpans;

use crate::conclusion;
use crate::failure::Failure;
use crate::farm::{self, Ended};
use crate::load::Draft;
use crate::overrides::Overrides;

pub struct Examiner<'a> {
    pub subject: Subject,
    draft: Draft,
    overrides: &'a Overrides,
}

impl<'a> Examiner<'a> {
    /// The model of the flags or of the Sweep, whose tracks are ignored. `command` is for messages.
    pub fn read(
        sweep: Option<&Path>,
        overrides: &'a Overrides,
        command: &str,
    ) -> Result<Self, Failure> {
        let mut draft = sweep.map_or_else(Draft::built_in, Draft::read)?;
        overrides.apply(&mut draft.sweep, sweep.is_none())?;
        // A file that only names a model need have no track.
        draft.sweep.spec.reporting.get_or_insert_default();
        draft
            .sweep
            .validate()
            .and_then(|()| draft.sweep.spec.check_local())
            .map_err(|problem| draft.source.error(problem))?;
        let [model] = &draft.sweep.spec.models[..] else {
            return Err(Failure::bad_input("a layer has one model").hint(format!(
                "name one model, and run `{command}` again with another `--name` for each other"
            )));
        };
        if model.is_scripted() {
            return Err(Failure::bad_input(format!("a reference agent cannot {command}"))
                .hint("name a model; the rules work without one"));
        }
        Ok(Self { subject: ids::subject(model), draft, overrides })
    }

    /// Runs the groups that the layer lacks.
    pub fn fill(
        &self,
        layer: &aftermath_replay::Layer,
        groups: impl Iterator<Item = Group>,
        spans: &ServiceSpans,
    ) -> Result<Ended, Failure> {
        self.overrides.check_keys(&self.draft)?;
        let mut sweep = self.draft.sweep.clone();
        let SweepSpec { models, budget, telemetry, workers, .. } = sweep.spec;
        sweep.spec = SweepSpec { models, budget, telemetry, workers, ..SweepSpec::default() };
        farm::run(Plan::of_layer(sweep, layer.link.clone(), groups), layer.run.clone(), spans)
    }
}

/// Says what was spent, and fails unless every group has a result.
pub fn require_complete(ended: &Ended) -> Result<(), Failure> {
    conclusion::print_spend(&ended.after.spent.clone().unwrap_or_default());
    conclusion::require_complete(&ended.after, ended.interrupted)
        .map_err(|failure| failure.hint(crate::rounds::how_to_resume()))
}
