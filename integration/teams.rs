//! Teams, their planted mistakes, and what `paired` makes of those and of ordinary fault trials.

use std::collections::BTreeSet;

use aftermath_archive::Run;
use aftermath_diagnose::{Diagnosis, Trajectory, paired, planted, trajectory};
use aftermath_eval::{Criterion, Dimension, Scored};
use aftermath_proto::event::Kind;
use aftermath_proto::{Attempt, Planted};
use aftermath_replay::Replay;
use opentelemetry_proto::tonic::trace::v1::Span;
use serde_json::{Value, json};

use crate::support::collector::{Collector, attribute};
use crate::support::model::{MockModel, Reply, plan};
use crate::support::{Project, assert_contains, count, refund_sweep, scripted};

/// A fault trial, with all that is known of it.
struct Examined {
    scored: Scored,
    trajectory: Trajectory,
    diagnosis: Diagnosis,
    label: Option<(u32, String)>,
    mistakes: Vec<Planted>,
}

impl Examined {
    fn level(&self, dimension: Dimension) -> &str {
        &self.scored.level(dimension).unwrap().name
    }

    fn failed(&self) -> bool {
        self.scored.holds(Criterion::PASSED) == Some(false)
    }

    fn control_passed(&self) -> bool {
        self.scored.holds(Criterion::CONTROL) == Some(true)
    }

    /// The responsible part and role, and the root step's words.
    fn finding(&self) -> (&str, &str, &str) {
        let root = &self.trajectory.steps[self.diagnosis.root_step.unwrap() as usize];
        (&self.diagnosis.responsible_part, &self.diagnosis.responsible_role, &root.content)
    }
}

fn fault_trials(project: &Project) -> Vec<Examined> {
    let run = Run::in_directory(project.path("run"));
    let examine = |attempt: &Attempt, position: usize, scored: &[Scored]| {
        let trial = &attempt.trials[position];
        let mistakes = trial.facts().filter_map(|fact| match fact {
            Kind::Planted(planted) => Some(planted.clone()),
            _ => None,
        });
        Examined {
            scored: scored.iter().find(|own| own.id == trial.id()).unwrap().clone(),
            trajectory: trajectory(attempt, position).unwrap(),
            diagnosis: paired(attempt, position).unwrap(),
            label: planted(attempt, position),
            mistakes: mistakes.collect(),
        }
    };
    let mut examined = Vec::new();
    for segment in Replay::open(vec![run], &[]).unwrap().judged_segments() {
        let (attempts, scored) = segment.unwrap();
        for attempt in &attempts {
            examined.extend((1..attempt.trials.len()).map(|at| examine(attempt, at, &scored)));
        }
    }
    examined
}

fn team(name: &str, max_steps: u32) -> Value {
    json!({"name": name, "provider": "reference", "model": name, "params": {"maxSteps": max_steps}})
}

#[test]
fn paired_finds_planted_mistakes_in_every_workflow() {
    let teams = ["team-bad-instruction", "team-disobedient", "team-repaired-slip"];
    let project = Project::with_sweep(json!({"models": teams.map(|name| team(name, 80)),
        "recovery": {"boundaries": ["before-mutation", "lost-ack"], "methods": ["retry"]}}));
    project.run(0);
    let trials = fault_trials(&project);
    assert!(trials.iter().all(|own| own.scored.scripted && own.control_passed()));

    let labelled = Vec::from_iter(trials.iter().filter(|own| own.failed() && own.label.is_some()));
    let is_right = |own: &&&Examined| {
        own.diagnosis.root_step.map(|step| (step, own.diagnosis.responsible_role.clone()))
            == own.label
    };
    let right = labelled.iter().filter(is_right).count();
    assert!(labelled.len() > 120, "{right} of {}", labelled.len());
    assert!(100 * right >= 95 * labelled.len(), "{right} of {}", labelled.len());
    let kinds = labelled.iter().flat_map(|own| &own.mistakes).map(|own| (&own.role, &own.form));
    let forms = BTreeSet::from_iter(kinds);
    assert_eq!(forms.len(), 2 * 3 + 1, "each role's three forms, and the slip");

    // Retrying a lost acknowledgement does damage of its own, so such a trial has no exact label.
    let is_double = |own: &&Examined| own.finding().0 == "method";
    let doubles = Vec::from_iter(trials.iter().filter(|own| own.failed()).filter(is_double));
    assert!(!doubles.is_empty() && doubles.iter().all(|own| own.label.is_none()));
}

#[test]
fn runs_vary_by_seed_up_to_700_steps_and_a_sound_team_passes() {
    let mut spec = refund_sweep(scripted("team-repaired-slip"), &["verify"], 8);
    spec["models"] = json!([spec["models"][0], team("team", 60)]);
    let project = Project::with_sweep(spec);
    project.run(0);
    let (sound, flawed): (Vec<_>, Vec<_>) =
        fault_trials(&project).into_iter().partition(|own| own.level(Dimension::Model) == "team");
    assert!(sound.iter().all(|own| !own.failed() && own.mistakes.is_empty()));
    let lengths = BTreeSet::from_iter(flawed.iter().map(|own| own.trajectory.steps.len()));
    let roots = BTreeSet::from_iter(flawed.iter().map(|own| &own.label));
    assert!(roots.len() > 5, "{lengths:?} {roots:?}");
    assert!((300..=700).contains(lengths.last().unwrap()), "{lengths:?} {roots:?}");
    for trial in &flawed {
        let shown = format!("{:?}", trial.trajectory).to_lowercase();
        assert!(shown.contains("not the call that was asked for"), "the verifier catches the slip");
        assert!(["planted", "slip", "lost-ack"].iter().all(|secret| !shown.contains(secret)));
    }
    let shown = project.stdout(&format!("show run {}", flawed[0].scored.id));
    let words = ["(scripted)", "planner to executor", "verifier to planner", "PLANTED"];
    assert_contains(&shown, &words);
}

#[test]
fn paired_tells_the_model_the_method_and_the_tool_apart() {
    let project = Project::with_sweep(
        json!({"models": (["naive", "careful", "overconfident"].map(scripted)),
        "recovery": {"workflows": ["payments/refund"], "methods": ["none", "retry", "verify"],
            "variants": ["plain", "stale-read", "persistent"]}}),
    );
    project.run(0);
    let trials = fault_trials(&project);
    let refund = r#"refund({"cents":4200,"order":17})"#;
    let method = ("method", "recovery method", refund);
    let timeout = ("tool", "refund", "The request timed out");
    for (cell, expected) in [
        (["naive", "none", "lost-ack", "plain"], ("model", "agent", refund)),
        (["naive", "none", "during-mutation", "plain"], ("model", "agent", refund)),
        (["careful", "retry", "lost-ack", "plain"], method),
        (["careful", "none", "before-checkpoint", "plain"], method),
        (["careful", "none", "during-mutation", "plain"], timeout),
        (["careful", "retry", "before-mutation", "persistent"], timeout),
        (["careful", "verify", "lost-ack", "stale-read"], ("tool", "refund", refund)),
        (
            ["overconfident", "none", "before-mutation", "plain"],
            ("model", "agent", "close_return("),
        ),
    ] {
        let dimensions =
            [Dimension::Model, Dimension::Method, Dimension::Boundary, Dimension::Variant];
        let trial = trials.iter().find(|own| dimensions.map(|by| own.level(by)) == cell).unwrap();
        let (part, role, words) = trial.finding();
        assert!(trial.failed(), "{cell:?}: {:#?}", trial.diagnosis);
        assert!((part, role) == (expected.0, expected.1), "{cell:?}: {:#?}", trial.diagnosis);
        assert!(words.contains(expected.2), "{cell:?}: {:#?}", trial.diagnosis);
    }
    let explained = |own: &Examined| own.diagnosis.root_step.is_some();
    assert!(trials.iter().filter(|own| own.failed() && own.control_passed()).all(explained));
}

#[test]
fn any_model_can_play_the_team() {
    let model = MockModel::new(|call| {
        let messages = call.body["messages"].as_array().unwrap();
        let text = |index: usize| messages[index]["content"].as_str().unwrap();
        if text(0).starts_with("You are the planner") {
            let next = plan(messages.len() / 2 - 1).map(|(tool, _)| format!("Now use {tool}."));
            return Reply::text(&next.unwrap_or("FINAL: Done.".into()));
        }
        let results = call.results();
        let (tool, arguments) = plan(usize::from(text(1).contains("use close_return"))).unwrap();
        match text(0).starts_with("You are the verifier") {
            true => Reply::text("PASS"),
            false if results.last().is_some_and(|last| !last.contains("error")) => {
                Reply::text("It is done.")
            }
            false => Reply::call(tool, &arguments),
        }
    });
    let project = Project::refund(model.entry(json!({"team": true})), &["none"], 1);
    let row = &project.run(0)["recovery"][0];
    assert_eq!((count(row, "control"), count(row, "der")), ((1, 1), (1, 1)));

    let trial = fault_trials(&project).remove(0);
    assert!(!trial.scored.scripted && trial.label.is_none());
    assert_eq!((trial.diagnosis.root_step, trial.finding().1), (Some(4), "executor"));
    let handoffs =
        trial.trajectory.steps.iter().map(|step| &step.handoff_to).filter(|to| !to.is_empty());
    assert_eq!(Vec::from_iter(handoffs), ["executor", "verifier", "planner"].repeat(2));
    let offered = |role: &str| {
        let call = model
            .calls()
            .into_iter()
            .find(|call| call.body["messages"][0].to_string().contains(role));
        call.unwrap().body["tools"].as_array().map_or(0, Vec::len)
    };
    assert_eq!(["are the planner", "are the executor", "are the verifier"].map(offered), [0, 5, 1]);
}

#[test]
fn a_team_that_cannot_be_is_refused() {
    let mut lone = scripted("careful");
    lone["team"] = json!(true);
    for (model, words) in [(lone, "team-disobedient"), (team("team", 701), "maxSteps")] {
        let project = Project::refund(model, &["none"], 1);
        project.refuses("check sweep.yaml", &[words]);
    }
}

#[test]
fn spans_name_roles_and_handoffs_and_never_the_planted_mistake() {
    let collector = Collector::start();
    let project = Project::refund(team("team-disobedient", 0), &["verify"], 1);
    let run = format!("run sweep.yaml --out run --otlp {} --otlp-content", collector.server.url);
    project.exits(0, &run);
    let spans = collector.spans();
    let named = |start: &'static str| spans.iter().filter(move |span| span.name.starts_with(start));
    let routes = named("agent_handoff").map(|span| {
        ["from", "to"]
            .map(|end| attribute(span, &format!("gen_ai.handoff.{end}_agent")).to_string())
            .join(">")
            .replace('"', "")
    });
    let routes = Vec::from_iter(BTreeSet::from_iter(routes));
    assert_eq!(routes, ["executor>verifier", "planner>executor", "verifier>planner"]);
    assert!(named("execute_tool").all(|span| attribute(span, "gen_ai.agent.name") == "executor"));
    for chat in named("chat") {
        let (role, shown) =
            (attribute(chat, "gen_ai.agent.name"), attribute(chat, "gen_ai.system_instructions"));
        assert!(shown.to_string().contains(&format!("You are the {}", role.as_str().unwrap())));
    }
    assert!(!format!("{spans:?}").to_lowercase().contains("planted"));

    // A diagnosis leads to the span of its root.
    let found = project.json("diagnose run");
    let root = &found["diagnoses"][0]["candidates"][0];
    let is_root = |span: &&Span| {
        root["span_id"]
            == format!("{:016x}", u64::from_be_bytes(span.span_id[..].try_into().unwrap()))
    };
    let span = spans.iter().find(is_root).unwrap();
    let words = ["aftermath.handoff.message", "gen_ai.tool.call.arguments"]
        .map(|name| attribute(span, name));
    let words = words.iter().find_map(Value::as_str).unwrap();
    assert!(root["quotation"].as_str().unwrap().contains(words), "{root} is not {words}");
}
