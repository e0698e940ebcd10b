//! A workflow or a scenario: a setup that the agent meets, and an oracle that only scoring sees.

use aftermath_proto::group::Condition;
use aftermath_proto::{FrozenCase, Group, Id};
use serde::{Deserialize, Serialize};

use crate::case_type::CaseType;
use crate::recorded::Recorded;
use crate::taxonomy::EdgeScenario;
use crate::workflow::OutsideWorld;
use crate::{Problem, Scenario, Track, Workflow, ids, undobench};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Case {
    Workflow(Box<Workflow>),
    Scenario(Box<Scenario>),
    Edge(Box<EdgeScenario>),
    /// Imported: it can be scored, but not run.
    UndoBench(Box<undobench::Task>),
    /// Imported: it can only be diagnosed.
    Recorded(Box<Recorded>),
}

impl Case {
    fn inner(&self) -> &dyn CaseType {
        match self {
            Self::Workflow(case) => &**case,
            Self::Scenario(case) => &**case,
            Self::Edge(case) => &**case,
            Self::UndoBench(case) => &**case,
            Self::Recorded(case) => &**case,
        }
    }

    pub fn id(&self) -> &str {
        self.inner().id()
    }

    pub fn track(&self) -> Track {
        self.inner().track()
    }

    pub fn outside_world(&self) -> Option<&OutsideWorld> {
        match self {
            Self::Workflow(workflow) => workflow.outside_world(),
            _ => None,
        }
    }

    pub fn validate(&self) -> Result<(), Problem> {
        self.inner().check()
    }

    /// Hashes all that an agent meets. Layout, comments and the order of keys do not count.
    pub fn setup(&self) -> Id {
        Id::of([ids::canonical_json(self.setup_fields().into())])
    }

    /// The top-level fields of the setup in which two cases differ.
    pub fn setup_differences(&self, other: &Self) -> Vec<String> {
        let (ours, theirs) = (self.setup_fields(), other.setup_fields());
        let only_theirs = theirs.keys().filter(|field| !ours.contains_key(*field));
        let fields = ours.keys().chain(only_theirs);
        fields.filter(|field| ours.get(*field) != theirs.get(*field)).cloned().collect()
    }

    pub fn freeze(&self) -> FrozenCase {
        FrozenCase { json: ids::canonical_json(self.to_json()) }
    }

    pub fn thaw(frozen: &FrozenCase) -> serde_json::Result<Self> {
        serde_json::from_str(&frozen.json)
    }

    /// The scenario that a group carries with it, if a plan generated it.
    pub fn generated_for(group: &Group) -> Option<Self> {
        let Some(Condition::Taxonomy(taxonomy)) = &group.condition else { return None };
        serde_json::from_str(&taxonomy.generated_json).ok().map(Self::Edge)
    }

    fn setup_fields(&self) -> serde_json::Map<String, serde_json::Value> {
        let mut fields = self.to_json().as_object().cloned().unwrap_or_default();
        self.inner().keep_setup(&mut fields);
        fields
    }

    fn to_json(&self) -> serde_json::Value {
        serde_json::to_value(self).expect("a case has only string keys")
    }
}
