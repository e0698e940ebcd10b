//! An outside agent's swept parameters, as dimensions. A run records them in the agent's name: `bot/retries=2`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};

use aftermath_proto::Subject;
use serde_json::Value;

use crate::{Criterion, Dimension, Level, Metric};

/// What stands beside the dimensions in some output, or in the report's address.
const COLUMNS: &str = "\
    all id track role scripted errored truncated pairs replies trials codes claim evidence steps control_id \
    source_id labels_from labelled_by model_calls tool_calls failure_class reply input_tokens output_tokens \
    cost_usd model_seconds seconds state asked timeline root_step responsible_role diagnosis_from true_root_step \
    true_responsible_role metric paired n cases baseline candidate difference rose fell lo hi p equivalent unsure \
    primary q is open offset";

/// Those that any of the subjects has.
pub fn swept_params<'a>(subjects: impl IntoIterator<Item = &'a Subject>) -> Vec<Dimension> {
    let all = subjects.into_iter().flat_map(levels).map(|(dimension, _)| dimension);
    Vec::from_iter(BTreeSet::from_iter(all))
}

pub(crate) fn levels(subject: &Subject) -> Vec<(Dimension, Level)> {
    let level = |(name, value): (&str, &str)| {
        // Numbers sort by size.
        let rank = value.parse().map_or(0, |number: f64| (number * 1e6) as usize);
        (dimension(name), Level { rank, name: value.into() })
    };
    if subject.outside {
        settings(&subject.name).into_iter().map(level).collect()
    } else {
        Vec::new()
    }
}

/// An agent's name without one parameter's setting.
pub(crate) fn without(agent: &str, param: Dimension) -> String {
    let setting = settings(agent).into_iter().find(|(name, _)| dimension(name) == param);
    setting.map_or(agent.into(), |(name, value)| agent.replacen(&format!("/{name}={value}"), "", 1))
}

/// A number or a truth value as such, and anything else as text.
pub(crate) fn value(level: &str) -> Value {
    let parsed = level.parse::<Value>().ok();
    parsed.filter(|own| own.is_number() || own.is_boolean()).unwrap_or_else(|| level.into())
}

/// A value may hold a `/`, so it ends only at the next `/NAME=`.
fn settings(agent: &str) -> Vec<(&str, &str)> {
    let starts_setting = |slash: &usize| {
        agent[slash + 1..].split_once('=').is_some_and(|(name, _)| {
            !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
        })
    };
    let slashes = agent.match_indices('/').map(|(slash, _)| slash).filter(starts_setting);
    let bounds = Vec::from_iter(slashes.chain([agent.len()]));
    bounds.windows(2).filter_map(|own| agent[own[0] + 1..own[1]].split_once('=')).collect()
}

/// A name that means something else gets `param_` before it.
fn dimension(name: &str) -> Dimension {
    // A dimension is copied freely, so each is made once, for good.
    static MADE: Mutex<BTreeMap<String, Dimension>> = Mutex::new(BTreeMap::new());
    let make = || {
        let mut taken = (Dimension::built_in().map(<&str>::from))
            .chain(Criterion::ALL.map(Criterion::name))
            .chain(Metric::all().map(<&str>::from))
            .chain(COLUMNS.split(' '));
        let prefix = if taken.any(|own| own.eq_ignore_ascii_case(name)) { "param_" } else { "" };
        Dimension::Param(format!("{prefix}{name}").leak())
    };
    *MADE.lock().unwrap_or_else(PoisonError::into_inner).entry(name.into()).or_insert_with(make)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_may_hold_a_slash_and_a_name_may_be_taken() {
        let name = "bot/gpt/model=openai/gpt-5/max-tries=2";
        let found = levels(&Subject { name: name.into(), outside: true, ..Subject::default() });
        let expected = serde_json::json!({"param_model": "openai/gpt-5", "max-tries": 2});
        assert_eq!(Value::from(crate::levels_json(&found)), expected);
        assert_eq!(without(name, found[0].0), "bot/gpt/max-tries=2");
        assert_eq!(levels(&Subject { name: name.into(), ..Subject::default() }), []);
    }
}
