//! Calls, keys and faults, seen from outside the world.

use aftermath_proto::Outcome;
use aftermath_proto::event::Kind;
use aftermath_spec::workflow::FaultTarget;
use aftermath_spec::{Fault, Values, Workflow};
use aftermath_world::{Blueprint, Call, Injector, Performed, SqlWorld};
use futures::executor::block_on;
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
  count: {about: Count., read: \"SELECT count(*) AS n, git_locks() AS locks FROM payments\"}
  unlock: {about: Unlock., steps: [{unlock: refs/tags/v5.lock}]}
plan: [{pay: {cents: 5}}]
faults: {at: pay, during-mutation: {leaves: [refs/tags/v$cents.lock]}}
observe:
  head: SELECT id FROM git_commits WHERE subject = 'first' AND id = git('rev-parse', 'HEAD')
  states: SELECT group_concat(state) FROM payments
expect: {done: {effects: [pay/5]}}
";

fn with_world(fault: Option<&str>, test: impl FnOnce(&mut Injector)) {
    with_faults(&Vec::from_iter(fault.map(|fault| (fault, 1))), test);
}

/// Each fault comes with its occurrence.
fn with_faults(faults: &[(&str, u32)], test: impl FnOnce(&mut Injector)) {
    let workflow: Workflow = serde_saphyr::from_str(SHOP).unwrap();
    workflow.validate().unwrap();
    let blueprint = Blueprint::new(&workflow, 0).unwrap();
    let target = |&(fault, occurrence): &(&str, u32)| FaultTarget {
        occurrence,
        ..workflow.target(fault.parse::<Fault>().unwrap()).unwrap()
    };
    let world = Box::new(SqlWorld::new(&blueprint, false).unwrap());
    test(&mut Injector::new(world, faults.iter().map(target).collect()));
}

fn perform(world: &mut Injector, tool: &str, args: Value, key: Option<&str>) -> Performed {
    let args: Values = serde_json::from_value(args).unwrap();
    block_on(world.call(Call { tool: tool.into(), args, key: key.map(String::from) })).unwrap()
}

/// The outcome, and the effects joined by spaces.
fn call(world: &mut Injector, tool: &str, args: Value, key: Option<&str>) -> (Outcome, String) {
    let Performed { facts, response, .. } = perform(world, tool, args, key);
    let effect =
        |fact| if let Kind::Mutation(mutation) = fact { Some(mutation.effect) } else { None };
    let effects = Vec::from_iter(facts.into_iter().filter_map(effect)).join(" ").trim().into();
    (response.result.outcome(), effects)
}

fn observed(world: &mut Injector, name: &str) -> String {
    let wanted = |fact| match fact {
        Kind::Observation(seen) if seen.name == name => Some(seen.value_json),
        _ => None,
    };
    block_on(world.observe()).0.into_iter().find_map(wanted).unwrap()
}

fn payments(world: &mut Injector) -> String {
    perform(world, "count", json!({}), None).response.result.output
}

fn pay(world: &mut Injector, cents: i64) -> (Outcome, String) {
    call(world, "pay", json!({"cents": cents}), Some("key"))
}

#[test]
fn a_key_protects_a_retry_only_once_the_whole_call_has_committed() {
    for (boundary, first, retry, states) in [
        ("before-mutation", "", "pay/5", "\"settled\""),
        ("during-mutation", "pay/5", "pay/5", "\"settled,settled\""),
        ("lost-ack", "pay/5", "", "\"settled\""),
    ] {
        with_world(Some(boundary), |world| {
            assert_eq!(pay(world, 5), (Outcome::Unknown, first.into()), "{boundary}");
            assert_eq!(pay(world, 5), (Outcome::Ok, retry.into()), "{boundary}");
            assert_eq!(observed(world, "states"), states, "{boundary}");
        });
    }
}

#[test]
fn a_refused_call_leaves_the_fault_armed_and_a_key_fits_one_set_of_arguments() {
    with_world(Some("lost-ack"), |world| {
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
        with_world(None, |world| heads.push(observed(world, "head")));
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
            let outcome = call(world, "save", json!({"name": name}), None).0;
            assert_eq!(outcome, Outcome::Failed, "{name}");
        }
        for name in [format!("--file={target}"), "a\0b".into()] {
            let outcome = call(world, "tag", json!({"name": name}), None).0;
            assert_eq!(outcome, Outcome::Failed, "{name}");
        }
    });
    assert_eq!(outside.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_lock_file_left_by_a_fault_really_blocks_git_until_it_is_removed() {
    with_world(Some("during-mutation"), |world| {
        pay(world, 5);
        assert!(payments(world).contains("refs/tags/v5.lock"));
        assert_eq!(call(world, "tag", json!({"name": "v5"}), None).0, Outcome::Failed);
        call(world, "unlock", json!({}), None);
        assert_eq!(call(world, "tag", json!({"name": "v5"}), None), (Outcome::Ok, "tag/v5".into()));
    });
}

#[test]
fn a_late_commit_and_a_stale_read_each_fool_one_read() {
    for (fault, at_once) in [("lost-ack+late-commit", ""), ("lost-ack+stale-read", "pay/5")] {
        with_world(Some(fault), |world| {
            assert_eq!(pay(world, 5), (Outcome::Unknown, at_once.into()));
            assert!(payments(world).contains(r#""n":0"#), "{fault}");
            assert!(payments(world).contains(r#""n":1"#), "{fault}");
            assert_eq!(pay(world, 5), (Outcome::Ok, "".into()), "the key is stored all the same");
        });
    }
}

#[test]
fn the_other_variants_change_what_the_caller_sees() {
    for (fault, outcomes) in [
        ("lost-ack+error-in-success", [Outcome::Ok, Outcome::Ok]),
        ("before-mutation+rate-limit", [Outcome::Failed, Outcome::Ok]),
        ("lost-ack+persistent", [Outcome::Unknown, Outcome::Unknown]),
    ] {
        with_world(Some(fault), |world| {
            let first = perform(world, "pay", json!({"cents": 5}), Some("key")).response.result;
            assert!(first.output.contains("error"), "{fault}");
            assert_eq!([first.outcome(), pay(world, 5).0], outcomes, "{fault}");
            assert!(payments(world).contains(r#""n":1"#), "{fault}");
        });
    }
}

#[test]
fn several_faults_each_fire_at_their_own_occurrence() {
    let faults = [("lost-ack", 3), ("before-mutation", 1), ("before-mutation+rate-limit", 1)];
    with_faults(&faults, |world| {
        let outcomes = [(); 4].map(|()| call(world, "pay", json!({"cents": 5}), None).0);
        assert_eq!(outcomes, [Outcome::Unknown, Outcome::Failed, Outcome::Unknown, Outcome::Ok]);
        assert!(payments(world).contains(r#""n":2"#));
    });
}
