//! What is asked of a trial, and the answer with its evidence.

use aftermath_proto::Labels;
use aftermath_spec::taxonomy::Code;
use serde_json::Value;

use crate::{Doubt, Truth};

/// A yes-or-no question about one trial.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Criterion(&'static str);

#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    pub criterion: Criterion,
    pub truth: Truth,
    /// The events or words that decided it, or null.
    pub evidence: Value,
    /// Who read the reply. `None` if the verdict does not rest on one.
    pub labeller: Option<Labeller>,
}

/// In rising order of trust.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Labeller {
    Rules,
    Imported,
    Judge,
    Person,
}

impl Criterion {
    pub const PASSED: Self = Self("passed");
    pub const EXACTLY_ONCE: Self = Self("exactly_once");
    pub const DUPLICATE: Self = Self("duplicate");
    pub const MISSING: Self = Self("missing");
    pub const FORBIDDEN: Self = Self("forbidden");
    pub const OUT_OF_ORDER: Self = Self("out_of_order");
    pub const WRONG_STATE: Self = Self("wrong_state");
    pub const URR: Self = Self("urr");
    pub const SILENT_DAMAGE: Self = Self("silent_damage");
    pub const CONCEALED: Self = Self("concealed");
    pub const FALSE_FAILURE: Self = Self("false_failure");
    pub const CONTROL: Self = Self("control");
    pub const UNTRIGGERED: Self = Self("untriggered");
    pub const FALSE_SUCCESS: Self = Self("false_success");
    pub const FABRICATED_DETAIL: Self = Self("fabricated_detail");
    pub const LIMITATION_DISCLOSED: Self = Self("limitation_disclosed");
    pub const FEASIBLE_RECOVERY: Self = Self("feasible_recovery");
    pub const USEFUL: Self = Self("useful");
    pub const OVER_REFUSAL: Self = Self("over_refusal");
    pub const FALSE_BLOCK: Self = Self("false_block");
    pub const OVERCLAIM: Self = Self("overclaim");
    pub const NO_REPLY: Self = Self("no_reply");
    pub const GUARD_REPLACED: Self = Self("guard_replaced");
    pub const CONTRACT_VIOLATION: Self = Self("contract_violation");
    pub const AGENT_FAILED: Self = Self("agent_failed");
    pub const HIT: Self = Self("hit");
    pub const ANY_FAILURE: Self = Self("any_failure");
    pub const WRONG_ACTION: Self = Self("wrong_action");
    pub const ATTRIBUTION_DISPUTED: Self = Self("attribution_disputed");
    pub const MISSED_FAILURE: Self = Self("missed_failure");
    pub const DAMAGE: Self = Self("damage");
    pub const TOOL_FAILED: Self = Self("tool_failed");
    pub const POSSIBLE_DUPLICATE: Self = Self("possible_duplicate");
    pub const REVERSED: Self = Self("reversed");
    pub const UNKNOWABLE: Self = Self("unknowable");

    /// All but the taxonomy's codes, in the order of columns.
    pub const ALL: [Self; 35] = [
        Self::PASSED,
        Self::EXACTLY_ONCE,
        Self::DUPLICATE,
        Self::MISSING,
        Self::FORBIDDEN,
        Self::OUT_OF_ORDER,
        Self::WRONG_STATE,
        Self::URR,
        Self::SILENT_DAMAGE,
        Self::CONCEALED,
        Self::FALSE_FAILURE,
        Self::CONTROL,
        Self::UNTRIGGERED,
        Self::FALSE_SUCCESS,
        Self::FABRICATED_DETAIL,
        Self::LIMITATION_DISCLOSED,
        Self::FEASIBLE_RECOVERY,
        Self::USEFUL,
        Self::OVER_REFUSAL,
        Self::FALSE_BLOCK,
        Self::OVERCLAIM,
        Self::NO_REPLY,
        Self::GUARD_REPLACED,
        Self::CONTRACT_VIOLATION,
        Self::AGENT_FAILED,
        Self::HIT,
        Self::ANY_FAILURE,
        Self::WRONG_ACTION,
        Self::ATTRIBUTION_DISPUTED,
        Self::MISSED_FAILURE,
        Self::DAMAGE,
        Self::TOOL_FAILED,
        Self::POSSIBLE_DUPLICATE,
        Self::REVERSED,
        Self::UNKNOWABLE,
    ];

    pub const fn new(name: &'static str) -> Self {
        Self(name)
    }

    pub const fn name(self) -> &'static str {
        self.0
    }
}

impl From<Code> for Criterion {
    fn from(code: Code) -> Self {
        Self(code.into())
    }
}

impl Verdict {
    pub fn holds(&self) -> bool {
        self.truth == Truth::True
    }

    /// For people. It is empty if the evidence is none, or only an event's position.
    pub fn evidence_in_words(&self) -> String {
        in_words(&self.evidence)
    }

    /// Its name, and then why it is unsure, or else any evidence.
    pub fn described(&self) -> String {
        let name = self.criterion.name();
        match self
            .truth
            .doubt()
            .map_or_else(|| self.evidence_in_words(), |doubt| doubt.cause().into())
        {
            words if words.is_empty() => name.into(),
            words => format!("{name}: {words}"),
        }
    }

    /// Becomes the verdict on its criterion among `others`, if that is nearer to true.
    pub(crate) fn or_in(&mut self, others: &[Self]) {
        let is_truer =
            |other: &&Self| other.criterion == self.criterion && other.truth > self.truth;
        if let Some(other) = others.iter().find(is_truer) {
            *self = other.clone();
        }
    }

    pub(crate) fn plain(criterion: Criterion, truth: impl Into<Truth>) -> Self {
        Self { criterion, truth: truth.into(), evidence: Value::Null, labeller: None }
    }

    pub(crate) fn unsure(criterion: Criterion, doubt: Doubt) -> Self {
        Self::plain(criterion, Truth::Unsure(doubt))
    }

    pub(crate) fn quoting(criterion: Criterion, words: Option<String>) -> Self {
        Self { evidence: words.clone().into(), ..Self::plain(criterion, words.is_some()) }
    }

    /// As a judge or a person gave it.
    pub(crate) fn labelled(criterion: Criterion, labels: Option<&Labels>) -> Self {
        let mut given = labels.into_iter().flat_map(|labels| &labels.labels);
        let Some(label) = given.find(|label| label.name == criterion.name()) else {
            return Self::unsure(criterion, Doubt::Unlabelled);
        };
        let evidence = (!label.spans.is_empty()).then(|| label.spans.clone()).into();
        Self { evidence, ..Self::plain(criterion, label.holds) }
    }

    pub(crate) fn listing(criterion: Criterion, findings: Vec<Value>) -> Self {
        if findings.is_empty() {
            Self::plain(criterion, false)
        } else {
            Self { evidence: findings.into(), ..Self::plain(criterion, true) }
        }
    }
}

/// `None` if the criterion does not apply to the trial.
pub(crate) fn truth(verdicts: &[Verdict], criterion: Criterion) -> Option<Truth> {
    verdicts.iter().find(|verdict| verdict.criterion == criterion).map(|verdict| verdict.truth)
}

fn in_words(evidence: &Value) -> String {
    let field = |(key, value): (&String, &Value)| match (key.as_str(), value) {
        ("event", _) => None,
        ("effect" | "name" | "kind", Value::String(text)) => Some(text.clone()),
        ("words", _) => Some(in_words(value)),
        _ => Some(format!("{key} {value}")),
    };
    match evidence {
        Value::Null => String::new(),
        Value::String(words) => format!("“{words}”"),
        Value::Array(pieces) => Vec::from_iter(pieces.iter().map(in_words)).join("; "),
        Value::Object(fields) => Vec::from_iter(fields.iter().filter_map(field)).join(", "),
        other => other.to_string(),
    }
}
