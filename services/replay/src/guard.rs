//! The guard, from a request to its answer, for the command and the service alike.

use aftermath_proto::{GuardRequest, GuardResponse, GuardViolation};
use aftermath_suite::Source;

use crate::Error;

/// `trace_name` is what errors call the trace.
pub fn guard(request: GuardRequest, trace_name: &str) -> Result<GuardResponse, Error> {
    let trace = Source::new(trace_name, request.trace).trace()?;
    let guarded = aftermath_eval::guard(&trace, &request.draft, request.free_text);
    let violations = guarded.violations.into_iter();
    Ok(GuardResponse {
        passed: guarded.replacement.is_none(),
        reply: guarded.replacement.unwrap_or(request.draft),
        violations: violations.map(|(name, words)| GuardViolation { name, words }).collect(),
    })
}
