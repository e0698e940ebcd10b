use std::collections::{BTreeMap, BTreeSet};

use aftermath_proto::Id;
use aftermath_spec::taxonomy::{EdgeScenario, Network};
use aftermath_spec::{Case, Split};
use serde_json::{Value, json};
use strum::VariantArray;

use super::*;
use crate::{Error, Source};

const SEED: Seed = Seed { number: 1, split: Split::Dev };

fn try_draw(request: Value, seed: Seed, count: usize) -> Result<Vec<EdgeScenario>, Error> {
    let source = Source::new("spec.json", format!("{request:#}"));
    let generator = Generator::new(&source.request()?, &Library::built_in()?, seed);
    Ok(generator.map_err(|problem| source.error(problem))?.take(count).collect())
}

fn draw(request: Value, count: usize) -> Vec<EdgeScenario> {
    try_draw(request, SEED, count).unwrap()
}

fn every_code() -> Value {
    Code::VARIANTS.iter().map(|code| (code.to_string(), json!(1))).collect()
}

#[test]
fn every_code_has_one_template_and_its_scenarios_are_valid() {
    let library = Library::built_in().unwrap();
    let mut targets = Vec::from_iter(library.templates().map(|template| template.failure_target));
    targets.sort();
    assert_eq!((targets.len(), &targets[..]), (23, Code::VARIANTS));
    let scenarios = draw(json!({"failure_target": every_code()}), 230);
    for scenario in &scenarios {
        scenario.validate().unwrap();
        let case = Case::Edge(Box::new(scenario.clone()));
        assert_eq!(Case::thaw(&case.freeze()).unwrap(), case);
    }
    let distinct = |of: fn(&EdgeScenario) -> String| BTreeSet::from_iter(scenarios.iter().map(of));
    assert_eq!(distinct(|scenario| scenario.scenario_meta.scenario_id.clone()).len(), 230);
    assert_eq!(distinct(|scenario| format!("{:?}", scenario.scenario_meta.domain)).len(), 3);
}

/// The hash changes with a built-in template, and must not change with a machine or a dependency.
#[test]
fn a_seed_gives_fixed_bytes() {
    let bytes = json!(draw(json!({"failure_target": every_code()}), 230)).to_string();
    assert_eq!(Id::of([bytes]).to_string(), "d9cb808fed05bfd5f9345a7355d36764");
}

#[test]
fn other_seeds_splits_and_conditions_share_no_id() {
    let plain = json!({"failure_target": "DEADLOCK"});
    let slow = json!({"failure_target": "DEADLOCK", "system_conditions": {"network": "slow"}});
    let all = [
        (&plain, SEED),
        (&plain, Seed { number: 2, ..SEED }),
        (&plain, Seed { split: Split::Test, ..SEED }),
        (&slow, SEED),
    ]
    .map(|(request, seed)| try_draw(request.clone(), seed, 50).unwrap());
    let ids = all.iter().flatten().map(|scenario| &scenario.scenario_meta.scenario_id);
    assert_eq!(BTreeSet::from_iter(ids).len(), 200);
    let same = all[0].iter().zip(&all[2]).filter(|(a, b)| a.initial_state == b.initial_state);
    assert_eq!(same.count(), 0);
}

#[test]
fn values_keep_to_the_asked_conditions() {
    let mut rng = fastrand::Rng::with_seed(8);
    for _ in 0..30 {
        let low = rng.f64() * 0.99;
        let high = low + 0.002 + rng.f64() * (0.998 - low);
        let request = json!({
            "failure_target": "LOGGING_INCOMPLETE", "expected_failure": rng.bool(), "severity": "low", "domain": "energy_grid",
            "edge_conditions": {"risk_score_range": [low, high]}, "system_conditions": {"network": "slow"},
        });
        for scenario in draw(request, 40) {
            let (meta, state) = (json!(scenario.scenario_meta), scenario.initial_state);
            assert!((low..=high).contains(&state.risk_score), "{low} {high} {state:?}");
            assert_eq!(state.network_status, Network::Slow);
            assert_eq!([&meta["severity"], &meta["domain"]], ["low", "energy_grid"]);
        }
    }
}

#[test]
fn a_range_is_covered_to_its_ends_but_only_where_the_trigger_works() {
    let conditions = json!({"risk_score_range": [0.5, 0.603]});
    let request =
        json!({"failure_target": "MISSED_CLOUD_ESCALATION", "edge_conditions": conditions});
    let scores = draw(request, 100).into_iter().map(|it| it.initial_state.risk_score.to_string());
    assert_eq!(Vec::from_iter(BTreeSet::from_iter(scores)), ["0.6", "0.601", "0.602", "0.603"]);
}

#[test]
fn more_noise_spreads_the_confidence() {
    let spreads = ["none", "low", "medium", "high"].map(|noise| {
        let request =
            json!({"failure_target": "DEADLOCK", "edge_conditions": {"confidence_noise": noise}});
        let drawn = draw(request, 300).into_iter().filter_map(|it| it.initial_state.confidence);
        drawn.fold(1.0, f64::min)
    });
    assert!(spreads.is_sorted_by(|a, b| a > b), "{spreads:?}");
    assert!(spreads[0] >= 0.7 && spreads[3] >= 0.5, "{spreads:?}");
}

#[test]
fn every_stretch_of_a_mix_follows_its_weights() {
    let weights = [
        ("DEADLOCK", 0.7),
        ("ESCALATION_LOOP", 0.2),
        ("STATE_CORRUPTION", 0.1),
        ("POLICY_REGRESSION", 0.0),
    ];
    let mut counts = BTreeMap::new();
    for (total, scenario) in
        (1..).zip(draw(json!({"failure_target": BTreeMap::from(weights)}), 500))
    {
        *counts.entry(scenario.scenario_meta.failure_target.to_string()).or_insert(0.0) += 1.0;
        for (code, weight) in weights {
            let off = counts.get(code).unwrap_or(&0.0) - weight * f64::from(total);
            assert!(off.abs() < 1.0, "{code} after {total}");
        }
    }
}

#[test]
fn impossible_and_unknown_things_are_refused_with_their_line_and_a_remedy() {
    let missed = |field: &str, value: Value| json!({"failure_target": "MISSED_CLOUD_ESCALATION", field: value});
    let target = |target: Value| json!({"failure_target": target});
    let down = |conditions: &str, field: &str| missed(conditions, json!({field: "down"}));
    let range = |range: [f64; 2]| missed("edge_conditions", json!({"risk_score_range": range}));
    for (request, line, message, remedy) in [
        (target(json!("MISSED_CLOUD_ESCALATON")), 2, "unknown value", "`MISSED_CLOUD_ESCALATION`?"),
        (target(json!({"DEADLOCK": 1, "DEDLOCK": 1})), 4, "unknown value", "`DEADLOCK`?"),
        (target(json!({"DEADLOCK": -1})), 3, "cannot be -1", "from 0"),
        (target(json!({"DEADLOCK": 0})), 2, "mix is empty", "above 0"),
        (json!({"severity": "high"}), 1, "`failure_target` is missing", "add"),
        (missed("domain", json!("industrial_io")), 3, "no domain", "`industrial_iot`?"),
        (missed("severty", json!("high")), 3, "unknown field", "`severity`?"),
        (missed("template", json!("missed-cloud")), 3, "no template", "`missed-cloud-escalation`?"),
        (down("system_conditions", "network"), 4, "network is down", "NO_FALLBACK"),
        (down("cloud_conditions", "availability"), 4, "cloud is down", "NO_FALLBACK"),
        (range([0.1, 0.3]), 4, "cannot be provoked", "[0.6, 1]"),
        (range([0.8, 0.7]), 4, "backwards", "swap"),
        (range([0.6, 1.5]), 4, "cannot be 1.5", "from 0 to 1"),
        (range([0.6001, 0.6002]), 4, "three decimals", "widen"),
    ] {
        let error = try_draw(request, SEED, 1).unwrap_err();
        assert!(error.message.contains(message) && error.remedy.contains(remedy), "{error:?}");
        assert!(message.contains("missing") || error.line == Some(line), "{error:?}");
    }
}

#[test]
fn nearby_scenarios_are_new_and_close_and_call_for_the_same_outcome() {
    let parents = draw(json!({"failure_target": every_code()}), 46);
    let failed = Vec::from_iter(parents.iter().map(|parent| (parent.clone(), Code::Deadlock)));
    let mut moved = 0;
    for (child, parent) in nearby(&failed, SEED).take(460).zip(parents.iter().cycle()) {
        child.validate().unwrap();
        let derived_from = child.scenario_meta.derived_from.as_ref();
        assert_eq!(derived_from, Some(&parent.scenario_meta.scenario_id));
        assert_eq!(child.situation().outcome_by_the_rules(), child.expected_outcome);
        assert_eq!(child.situation().is_hazard(), parent.situation().is_hazard());
        assert!((child.initial_state.risk_score - parent.initial_state.risk_score).abs() < 0.0301);
        moved += usize::from(child.initial_state != parent.initial_state);
    }
    assert!(moved > 450, "{moved}");
}
