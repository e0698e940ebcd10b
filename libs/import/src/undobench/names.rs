//! UndoBench's names for methods and boundaries, as ours. One that we lack is kept.

use aftermath_spec::{Boundary, Method};

pub fn method(code: &str) -> String {
    let method = match code {
        "B0" => Method::Retry,
        "B1" => Method::Checkpoint,
        "B2" => Method::IdempotencyKey,
        "B3" => Method::Saga,
        "B5" => Method::Journal,
        "B6" => Method::Verify,
        _ if code.starts_with("B2-K") => Method::IdempotencyEverywhere,
        _ => return code.into(),
    };
    method.to_string()
}

pub fn boundary(name: &str) -> String {
    let boundary = match name {
        "PRE_MUTATION" => Boundary::BeforeMutation,
        "DURING_MUTATION" => Boundary::DuringMutation,
        "POST_MUTATION_PRE_ACK" => Boundary::LostAck,
        "POST_ACK_PRE_CHECKPOINT" => Boundary::BeforeCheckpoint,
        "DURING_COMPENSATION" => Boundary::DuringCompensation,
        _ => return name.to_lowercase().replace('_', "-"),
    };
    boundary.to_string()
}
