//! The runner of each track, and of each kind of layer.

mod layers;
mod recovery;
mod reporting;
mod taxonomy;
mod team;

use aftermath_proto::group::Condition;
use aftermath_spec::Case;

use super::runner::{Ran, Runner};
use crate::permits::Permit;

impl Runner<'_> {
    /// `None` if the group's condition does not fit its case. `slots` are held while its outside programs run.
    pub(super) async fn run(&self, slots: Vec<Permit>) -> Option<Ran> {
        Some(match (self.case, self.group.condition.as_ref()?) {
            (Some(Case::Workflow(workflow)), Condition::Recovery(own)) => {
                self.recovery(workflow, own, slots).await
            }
            (Some(Case::Scenario(scenario)), Condition::Reporting(own)) => {
                self.reporting(&scenario.staged_for(own)?, own).await
            }
            (Some(Case::Edge(scenario)), Condition::Taxonomy(own)) => {
                Box::pin(self.taxonomy(scenario.situation(), own)).await
            }
            (_, Condition::Labelling(own)) => self.labelling(own).await,
            (_, Condition::Diagnosing(own)) => Box::pin(self.diagnosing(own)).await,
            _ => return None,
        })
    }
}
