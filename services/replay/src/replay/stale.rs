//! A model can change behind its name, so a gate in `run` does not pass on what an earlier, finished run left.

use std::collections::BTreeSet;

use aftermath_eval::{Dimension, Judgement, Outcome};

use super::Replay;

impl Replay {
    /// No row of these models passes a gate. It can still trip one.
    pub fn with_stale_models(self, stale_models: BTreeSet<String>) -> Self {
        Self { stale_models, ..self }
    }

    pub(super) fn doubt_stale_rows(&self, mut judgement: Judgement) -> Judgement {
        for finding in &mut judgement.findings {
            let model = finding.row.level(Dimension::Model);
            if finding.outcome == Outcome::Passed
                && model.is_some_and(|model| self.stale_models.contains(&model.name))
            {
                finding.outcome = Outcome::Unjudged;
                finding.reason = "it has results from an earlier, finished run, and the model may have changed since; \
                    add `--fresh` to measure it again, or judge what is there with `replay --fail-if`"
                    .into();
            }
        }
        judgement
    }
}
