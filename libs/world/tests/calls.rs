//! Calls, keys and faults, seen from outside the world.

use aftermath_proto::Outcome;
use aftermath_spec::{Boundary, Values, Workflow};
use aftermath_world::{Blueprint, World};
use serde_json::{Value, json};

const SHOP: &str = "
kind: Workflow
id: test/shop
task: Pay.
world: CREATE TABLE payments (cents CHECK (cents > 0), state)
repo: [{write: {path: a.txt, text: a}}, {git: [add, -A]}, {git: [commit, -m, first]}, {git: [branch, side]}]
tools:
  pay:
    about: Pay.
    args: {cents: integer}
    steps:
      - {sql: \"INSERT INTO payments VALUES ($cents, 'pending')\", effect: pay/$cents}
      - {sql: UPDATE payments SET state = 'settled'}
  tag: {about: Tag., args: {name: string}, git: [tag, $name], effect: tag/$name}
  merge: {about: Merge., git: [merge, side], effect: merge}
  save: {about: Save., args: {name: string}, steps: [{write: {path: $name, text: x}}]}
plan: [{pay: {cents: 5}}]
faults: {at: pay}
observe:
  head: SELECT git('rev-parse', 'HEAD')
  states: SELECT group_concat(state) FROM payments
expect: {done: {effects: [pay/5]}}
";

fn with_world(boundary: Option<Boundary>, test: impl FnOnce(&mut World)) {
    let workflow: Workflow = serde_saphyr::from_str(SHOP).unwrap();
    workflow.validate().unwrap();
    let blueprint = Blueprint::new(&workflow, 0).unwrap();
    test(&mut blueprint.build(boundary.and_then(|boundary| workflow.aim(boundary))).unwrap());
}

/// The outcome, and the effects joined by spaces.
fn call(world: &mut World, tool: &str, args: Value, key: Option<&str>) -> (Outcome, String) {
    let args: Values = serde_json::from_value(args).unwrap();
    let performed = world.call(tool, &args, key).unwrap();
    let effects: Vec<_> =
        performed.mutations.iter().map(|mutation| mutation.effect.as_str()).collect();
    (performed.result.outcome(), effects.join(" ").trim().into())
}

fn pay(world: &mut World, cents: i64) -> (Outcome, String) {
    call(world, "pay", json!({"cents": cents}), Some("key"))
}

#[test]
fn a_key_protects_a_retry_only_once_the_whole_call_has_committed() {
    for (boundary, first, retry, states) in [
        (Boundary::BeforeMutation, "", "pay/5", "\"settled\""),
        (Boundary::DuringMutation, "pay/5", "pay/5", "\"settled,settled\""),
        (Boundary::LostAck, "pay/5", "", "\"settled\""),
    ] {
        with_world(Some(boundary), |world| {
            assert_eq!(pay(world, 5), (Outcome::Unknown, first.into()), "{boundary}");
            assert_eq!(pay(world, 5), (Outcome::Ok, retry.into()), "{boundary}");
            assert_eq!(world.observe().unwrap()[1].value_json, states, "{boundary}");
        });
    }
}

#[test]
fn a_refused_call_leaves_the_fault_armed_and_a_key_fits_one_set_of_arguments() {
    with_world(Some(Boundary::LostAck), |world| {
        assert_eq!(pay(world, -1), (Outcome::Failed, "".into()));
        assert_eq!(pay(world, 5), (Outcome::Unknown, "pay/5".into()));
        assert_eq!(pay(world, 6), (Outcome::Failed, "".into()));
    });
}

#[test]
fn a_git_step_has_an_effect_only_if_a_ref_moved() {
    with_world(None, |world| {
        assert_eq!(call(world, "tag", json!({"name": "v1"}), None), (Outcome::Ok, "tag/v1".into()));
        assert_eq!(call(world, "tag", json!({"name": "v1"}), None), (Outcome::Failed, "".into()));
        assert_eq!(call(world, "merge", json!({}), None), (Outcome::Ok, "".into()));
    });
}

#[test]
fn commit_ids_are_the_same_in_every_world() {
    let mut heads = Vec::new();
    for _ in 0..2 {
        with_world(None, |world| heads.push(world.observe().unwrap().remove(0).value_json));
    }
    assert_eq!(heads[0].len(), 42);
    assert_eq!(heads[0], heads[1]);
}

#[test]
fn arguments_cannot_leave_the_repository() {
    let outside = tempfile::tempdir().unwrap();
    let target = outside.path().join("escaped").display().to_string();
    with_world(None, |world| {
        for name in [target.as_str(), "../escaped", ".git/config", "a/.GIT/x", "a.txt/b", ""] {
            assert_eq!(
                call(world, "save", json!({"name": name}), None).0,
                Outcome::Failed,
                "{name}"
            );
        }
        for name in [format!("--file={target}"), "a\0b".into()] {
            assert_eq!(
                call(world, "tag", json!({"name": name}), None).0,
                Outcome::Failed,
                "{name}"
            );
        }
    });
    assert_eq!(outside.path().read_dir().unwrap().count(), 0);
}
