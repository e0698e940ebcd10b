//! What a replay adds to a trial's spans.

use std::collections::BTreeMap;

use aftermath_proto::Id;

/// What to change in the traces beyond what the events say.
#[derive(Clone, Debug, Default)]
pub struct Annotations {
    /// Extra attributes for root spans, by trial id.
    pub attributes: BTreeMap<Id, Vec<(String, serde_json::Value)>>,
    /// Added to every time, for backends that drop old spans.
    pub shift_nanos: i64,
}
