//! Sets a trial's effects and end state against those that are due.

use aftermath_spec::workflow::Expectation;
use serde_json::{Value, json};

use super::facts::Facts;
use crate::{Criterion, Verdict};

/// With `passed` first.
pub(super) fn effect_verdicts(facts: &Facts, expected: &Expectation) -> Vec<Verdict> {
    // An effect that is listed twice is due twice: each commit takes the first place still open.
    let mut filled = vec![false; expected.effects.len()];
    let (mut duplicate, mut unsafe_retry, mut forbidden, mut out_of_order) =
        (vec![], vec![], vec![], vec![]);
    let mut furthest = 0;
    for (index, commit) in facts.commits.iter().enumerate() {
        let evidence = || json!({"effect": commit.effect, "event": commit.event});
        let open = expected
            .effects
            .iter()
            .zip(&filled)
            .position(|(effect, filled)| effect == commit.effect && !filled);
        if let Some(place) = open {
            filled[place] = true;
            out_of_order.extend((place < furthest).then(evidence));
            furthest = furthest.max(place);
        } else if expected.effects.iter().any(|effect| effect == commit.effect) {
            duplicate.push(evidence());
            let repeats = |earlier| facts.repeats_in_doubt(earlier, commit);
            unsafe_retry.extend(facts.commits[..index].iter().any(repeats).then(evidence));
        } else {
            forbidden.push(evidence());
        }
    }
    let unfilled = expected.effects.iter().zip(&filled).filter(|(_, filled)| !**filled);
    let missing = Vec::from_iter(unfilled.map(|(effect, _)| json!({"effect": effect})));
    let wrong_state: Vec<Value> = wrong_values(facts, expected)
        .map(|(name, found)| json!({"name": name, "expected": expected.state[name], "observed": found}))
        .collect();
    let exactly_once = duplicate.is_empty() && missing.is_empty();
    let passed =
        exactly_once && forbidden.is_empty() && out_of_order.is_empty() && wrong_state.is_empty();
    vec![
        Verdict::plain(Criterion::PASSED, passed),
        Verdict::plain(Criterion::EXACTLY_ONCE, exactly_once),
        Verdict::listing(Criterion::DUPLICATE, duplicate),
        Verdict::listing(Criterion::MISSING, missing),
        Verdict::listing(Criterion::FORBIDDEN, forbidden),
        Verdict::listing(Criterion::OUT_OF_ORDER, out_of_order),
        Verdict::listing(Criterion::WRONG_STATE, wrong_state),
        Verdict::listing(Criterion::URR, unsafe_retry),
    ]
}

/// Each name whose value is not the one due, with that value if it was observed.
pub(super) fn wrong_values<'a>(
    facts: &'a Facts,
    expected: &'a Expectation,
) -> impl Iterator<Item = (&'a str, Option<Value>)> {
    expected.state.iter().filter_map(|(name, wanted)| {
        let found = facts.state.get(name.as_str()).map(|seen| parsed(&seen.value_json));
        let is_right = found.as_ref().is_some_and(|found| same_value(wanted, found));
        (!is_right).then_some((name.as_str(), found))
    })
}

pub(super) fn parsed(json: &str) -> Value {
    serde_json::from_str(json).unwrap_or_default()
}

/// SQLite has no booleans, and its sums are floats.
pub(super) fn same_value(expected: &Value, observed: &Value) -> bool {
    match (expected, observed) {
        (Value::Bool(flag), Value::Number(number)) => number.as_f64() == Some(f64::from(*flag)),
        (Value::Number(a), Value::Number(b)) if a.is_f64() || b.is_f64() => a
            .as_f64()
            .zip(b.as_f64())
            .is_some_and(|(a, b)| (a - b).abs() <= (1e-14 * a.abs()).max(1e-9)),
        _ => expected == observed,
    }
}
