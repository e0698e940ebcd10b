//! Trial ids. They hash what an agent meets and who it is, never the oracle, an address, a limit or a key.
//!
//! Archives depend on these bytes: a change here would make every old run start again.

use aftermath_proto::group::Condition;
use aftermath_proto::{Group, Id, Subject};
use serde_json::Value;

use crate::sweep::Model;

/// The name is hashed too: two deployments of one model differ by nothing else that may be.
pub fn subject(model: &Model) -> Subject {
    let provider = model.provider.to_string();
    let params_json = canonical_json(model.params.clone().into());
    Subject {
        identity: Id::of([&model.name, &provider, &model.model, &params_json]).to_vec(),
        name: model.name.clone(),
        provider,
        model: model.model.clone(),
        params_json,
    }
}

/// Boundaries are left out of the id, so that a control can take on more fault trials later.
pub fn group(
    subject: &Subject,
    case_id: &str,
    setup: Id,
    seed: u32,
    condition: Condition,
) -> Group {
    let (first, second) = match &condition {
        Condition::Recovery(recovery) => (recovery.method.as_str(), recovery.pairing.as_str()),
        Condition::Reporting(reporting) => (reporting.policy.as_str(), ""),
    };
    let parts: [&[u8]; 5] = [
        &subject.identity,
        setup.as_ref(),
        first.as_bytes(),
        second.as_bytes(),
        &seed.to_le_bytes(),
    ];
    Group {
        id: Id::of(parts).to_vec(),
        subject: Some(subject.clone()),
        case_id: case_id.into(),
        setup: setup.to_vec(),
        seed,
        condition: Some(condition),
    }
}

/// JSON with sorted keys and no spaces.
pub fn canonical_json(mut value: Value) -> String {
    value.sort_all_objects();
    value.to_string()
}
