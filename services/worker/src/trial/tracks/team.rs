//! Casts a recovery trial: one agent, a model in three roles, or a scripted team.

use aftermath_agent::{ScriptedTeam, Task};
use aftermath_spec::{Values, Workflow};

use crate::trial::runner::{Responder, Runner};

impl Runner<'_> {
    pub(super) fn cast(
        &self,
        workflow: &Workflow,
        params: &Values,
        contract: bool,
        is_control: bool,
    ) -> (Task, Responder<'_>) {
        let (task, mut responder) = (Task::new(workflow, params, contract), self.responder(params));
        let mut models = self.runtime.sweep.spec.models.iter();
        let Some(model) = models.find(|model| model.name == self.group.model_name()) else {
            return (task, responder);
        };
        let task = match (model.scripted_team(), &mut responder) {
            (Some(agent), Responder::Script { script, .. }) => {
                let steps = model.max_steps().unwrap_or_default() as usize;
                let team = ScriptedTeam::new(agent, workflow, self.group.seed, steps, is_control);
                task.for_team(script.team.insert(team).rounds())
            }
            _ if model.team => task.for_team(0),
            _ => task,
        };
        (task, responder)
    }
}

impl Responder<'_> {
    /// A script that will err must not be given its control's answers.
    pub(super) fn errs(&self) -> bool {
        matches!(self, Self::Script { script, .. } if script.team.as_ref().is_some_and(ScriptedTeam::errs))
    }
}
