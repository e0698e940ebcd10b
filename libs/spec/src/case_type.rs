//! What every type of case tells the rest of the code.

use serde_json::{Map, Value};

use crate::{Problem, Track};

pub(crate) trait CaseType {
    fn id(&self) -> &str;

    fn track(&self) -> Track;

    fn check(&self) -> Result<(), Problem>;

    /// Removes from its JSON the fields that no agent meets, and that may therefore change after a run.
    fn keep_setup(&self, fields: &mut Map<String, Value>) {
        fields.shift_remove("expect");
    }
}
