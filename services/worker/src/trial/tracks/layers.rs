//! Runs the groups in which a model examines one trial of another run.

use aftermath_proto::{DiagnosingCondition, LabellingCondition, ToolResult};
use aftermath_spec::Values;

use crate::trial::runner::{Ran, Runner, parse};

impl Runner<'_> {
    pub(super) async fn labelling(&self, condition: &LabellingCondition) -> Ran {
        let responder = self.responder(&Values::new());
        let mut context = self.single_trial(&responder, ToolResult::default());
        let ran = aftermath_agent::judge::run(&mut context, condition).await;
        Ok((Values::new(), vec![context.finish(ran)?]))
    }

    pub(super) async fn diagnosing(&self, condition: &DiagnosingCondition) -> Ran {
        let (method, nothing) = (parse(&condition.method)?, Default::default());
        let trajectory = condition.trajectory.as_ref().unwrap_or(&nothing);
        let responder = self.responder(&Values::new());
        let mut context = self.single_trial(&responder, ToolResult::default());
        let tokens = condition.context_tokens;
        let ran = aftermath_agent::diagnose::run(&mut context, method, trajectory, tokens).await;
        Ok((Values::new(), vec![context.finish(ran)?]))
    }
}
