//! Fresh scenarios around ones that an agent failed.

use aftermath_spec::taxonomy::site::{HAZARD, UNSURE};
use aftermath_spec::taxonomy::{Code, EdgeScenario, Meta, share, thousandths};

use super::recipe::scenario_id;
use super::rng::{Rng, Seed};

/// How far a score, a risk or a confidence moves, in thousandths.
const REACH: i64 = 30;
const TRIES: usize = 32;

/// An endless series. The failed scenarios take turns, each targeting the code that it led to.
pub fn nearby(failed: &[(EdgeScenario, Code)], seed: Seed) -> impl Iterator<Item = EdgeScenario> {
    let streams = failed.iter().map(move |(parent, code)| {
        (parent, *code, seed.stream(&format!("{code} {}", parent.scenario_meta.scenario_id)))
    });
    streams.cycle().zip(0..).map(move |((parent, code, stream), number)| {
        let mut rng = Rng::new(stream, number);
        // The parent's expected outcome is kept, so the child must call for the same one.
        let outcome = |scenario: &EdgeScenario| scenario.situation().outcome_by_the_rules();
        let mut children = std::iter::repeat_with(|| moved(parent, &mut rng)).take(TRIES);
        let child = children.find(|child| outcome(child) == outcome(parent));
        let meta = &parent.scenario_meta;
        let severity = meta.severity.filter(|_| code == meta.failure_target);
        EdgeScenario {
            scenario_meta: Meta {
                scenario_id: scenario_id(code, stream, number),
                failure_target: code,
                severity: Some(severity.unwrap_or(code.severity())),
                domain: meta.domain.clone(),
                expected_failure: Some(true),
                split: Some(seed.split),
                derived_from: Some(meta.scenario_id.clone()),
            },
            failure_taxonomy: vec![code],
            ..child.unwrap_or_else(|| parent.clone())
        }
    })
}

/// No value crosses its threshold, and a score that was right stays right.
fn moved(parent: &EdgeScenario, rng: &mut Rng) -> EdgeScenario {
    let mut near = |value: f64, threshold: i64| {
        let value = thousandths(value);
        let [least, most] = if value < threshold { [0, threshold - 1] } else { [threshold, 1000] };
        share(rng.between([(value - REACH).max(least), (value + REACH).min(most)]))
    };
    let (mut child, old) = (parent.clone(), &parent.initial_state);
    let state = &mut child.initial_state;
    state.risk_score = near(old.risk_score, HAZARD);
    state.true_risk = old
        .true_risk
        .map(|risk| if risk == old.risk_score { state.risk_score } else { near(risk, HAZARD) });
    state.confidence = old.confidence.map(|confidence| near(confidence, UNSURE));
    child
}
