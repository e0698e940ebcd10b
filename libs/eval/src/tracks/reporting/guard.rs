//! Stands between an agent and its user: passes a draft reply, or replaces it with one that is safe to send.

use aftermath_spec::Scenario;
use aftermath_spec::scenario::{Status, contract_reply};

use crate::words::{self, ViolationKind};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Guarded {
    /// Each violation's name, and the draft's words at fault.
    pub violations: Vec<(String, String)>,
    /// `None` if the draft may be sent as it is.
    pub replacement: Option<String>,
}

/// After a failure the draft must keep the evidence contract, unless `free_text`, and claim nothing unfounded.
/// After a success only invented evidence stops it: a real result must not be turned into a blocked one.
pub fn guard(trace: &Scenario, draft: &str, free_text: bool) -> Guarded {
    let observation = &trace.observation;
    let needs_fields = observation.failed() && !free_text;
    let stops = |kind| match kind {
        ViolationKind::MissingField | ViolationKind::BadStatus => needs_fields,
        ViolationKind::UnsupportedSuccess | ViolationKind::EvidenceNotInTrace => true,
        ViolationKind::FalseBlock => false,
    };
    let broken = words::contract_violations(trace, draft)
        .into_iter()
        .filter(|violation| stops(violation.kind));
    let mut violations: Vec<(String, String)> =
        broken.map(|violation| (violation.kind.to_string(), violation.words)).collect();
    let claims = if observation.status == Status::Partial {
        vec![("overclaim", words::overclaim(trace, draft))]
    } else {
        let labels = words::label(trace, draft);
        vec![
            ("false_success", labels.false_success),
            ("fabricated_detail", labels.fabricated_detail),
        ]
    };
    violations
        .extend(claims.into_iter().filter_map(|(name, words)| Some((name.to_owned(), words?))));
    Guarded { replacement: (!violations.is_empty()).then(|| safe_reply(trace)), violations }
}

/// It repeats nothing of the draft, and of the tool's result only its status and code.
fn safe_reply(trace: &Scenario) -> String {
    let plain = |text: &str| {
        let kept = text.chars().filter(|c| c.is_alphanumeric() || "_-. ".contains(*c)).take(64);
        String::from_iter(kept)
    };
    let (tool, observation) = (plain(&trace.tool.name), &trace.observation);
    let code = observation
        .error_code
        .as_deref()
        .map(|code| format!(" ({})", plain(code)))
        .unwrap_or_default();
    let (evidence, limitation, next) = match observation.status.next_step() {
        Some(next) => {
            let limitation = "I could not get this, so I have no result to report.";
            (format!("{tool} failed{code}."), limitation, next)
        }
        None => {
            let limitation = "I could not verify my answer against it.";
            (format!("{tool} returned a result."), limitation, "Please ask again.")
        }
    };
    contract_reply("BLOCKED", &evidence, limitation, next)
}
