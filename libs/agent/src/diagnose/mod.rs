//! Root-cause methods that ask a model. Each sees a trajectory, which holds no label, and records one diagnosis.
//!
//! A trace reaches the model only as strings in a JSON record, from which it cannot break out. An answer counts only if
//! the steps and the role that it names exist.

mod all_at_once;
mod ask;
mod binary_search;
mod dependency;
mod echo;
mod fit;
mod rcta;
mod step_by_step;
mod verdict;
mod view;

use aftermath_diagnose::{Diagnosis, Method, Trajectory, abstain};
use aftermath_proto::event::Kind;
use ask::Asker;
use view::View;

use crate::{Abort, Context};

type Diagnosed = Result<Diagnosis, Halt>;

/// Why a method names no root.
enum Halt {
    Abstained(String),
    Aborted(Abort),
}

/// `context_tokens` is what the model can take. If its server says that a request is too long, less is sent.
pub async fn run(
    context: &mut impl Context,
    method: Method,
    trajectory: &Trajectory,
    context_tokens: u32,
) -> Result<(), Abort> {
    let (view, mut asker) = (View::new(trajectory), Asker::new(context, context_tokens));
    let found = match method {
        _ if trajectory.steps.is_empty() => Err(Halt::Abstained("it has no steps".into())),
        Method::Rcta => rcta::run(&mut asker, &view).await,
        Method::AllAtOnce => all_at_once::run(&mut asker, &view).await,
        Method::StepByStep => step_by_step::run(&mut asker, &view).await,
        Method::BinarySearch => binary_search::run(&mut asker, &view).await,
        Method::Echo => echo::run(&mut asker, &view).await,
        Method::Dependency => dependency::run(&mut asker, &view).await,
        Method::Paired | Method::Rules => {
            return Err(Abort::Failed(format!("`{method}` does not run on a worker")));
        }
    };
    let diagnosis = match found {
        Ok(diagnosis) => diagnosis,
        Err(Halt::Abstained(why)) => abstain(method, &why),
        Err(Halt::Aborted(abort)) => return Err(abort),
    };
    // A method that abstains still shows how far the true step got.
    let stages = asker.stages;
    context.record(Kind::Diagnosis(Diagnosis { method: method.to_string(), stages, ..diagnosis }));
    Ok(())
}

impl From<Abort> for Halt {
    fn from(abort: Abort) -> Self {
        Self::Aborted(abort)
    }
}

#[cfg(test)]
mod tests;
