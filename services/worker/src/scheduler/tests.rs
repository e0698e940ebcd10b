use super::*;

fn assignment(name: &str) -> Assignment {
    let group = Group { id: id(name).to_vec(), ..Group::default() };
    Assignment { group: Some(group), ..Assignment::default() }
}

fn id(name: &str) -> Id {
    Id::of([name])
}

fn keeping(names: &[&str]) -> JoinResponse {
    let kept = names.iter().map(|name| id(name).to_vec()).collect();
    JoinResponse { kept, ..JoinResponse::default() }
}

/// A scheduler that has joined, and has started these groups.
fn running(names: &[&str]) -> (Scheduler, Instant) {
    let (mut scheduler, now) = (Scheduler::new(Recovered::default(), true), Instant::now());
    scheduler.joined(&keeping(&[]), now);
    scheduler.leased(names.iter().map(|name| assignment(name)).collect(), 1, now);
    while scheduler.next_group().is_some() {}
    (scheduler, now)
}

fn finish(scheduler: &mut Scheduler, name: &str, now: Instant) {
    scheduler.group_ended(id(name), Some(assignment(name).attempt(String::new(), Vec::new())), now);
}

#[test]
fn a_failed_upload_is_sent_again_only_after_a_join_and_without_what_was_lost() {
    let (mut scheduler, now) = running(&["a", "b"]);
    finish(&mut scheduler, "a", now);
    assert!(scheduler.next_upload(now).is_none(), "it waits for `b`");
    finish(&mut scheduler, "b", now);
    let batch = scheduler.next_upload(now).unwrap();
    assert_eq!(scheduler.uploaded(batch, None), []);
    assert!(scheduler.next_upload(now).is_none() && scheduler.lease_request().is_none());

    let request = scheduler.join_request(Account::default()).unwrap();
    assert!(request.claims.iter().all(|claim| claim.finished));
    assert_eq!(scheduler.joined(&keeping(&["b"]), now).lost, [id("a")]);
    let batch = scheduler.next_upload(now).unwrap();
    assert_eq!((batch.groups(), batch.resent), (vec![id("b")], 1));
}

#[test]
fn a_suspect_runs_first_and_alone_until_it_is_archived() {
    let groups = ["a", "suspect"].map(|name| (id(name), Work::new(assignment(name)))).into();
    let (mut scheduler, now) =
        (Scheduler::new(Recovered { groups, ..Recovered::default() }, true), Instant::now());
    let response =
        JoinResponse { alone: vec![id("suspect").to_vec()], ..keeping(&["a", "suspect"]) };
    scheduler.joined(&response, now);
    assert!(matches!(scheduler.next_group(), Some((first, _, true)) if first == id("suspect")));
    finish(&mut scheduler, "suspect", now);
    assert!(scheduler.next_group().is_none() && scheduler.lease_request().is_none());

    let batch = scheduler.next_upload(now).unwrap();
    scheduler.uploaded(batch, Some(Vec::new()));
    assert!(matches!(scheduler.next_group(), Some((next, _, false)) if next == id("a")));
}

#[test]
fn a_suspended_group_restarts_the_session_under_a_new_coordinator() {
    let (mut scheduler, now) = running(&["a"]);
    scheduler.group_ended(id("a"), None, now);
    scheduler.call_failed();
    assert!(scheduler.joined(&keeping(&["a"]), now).must_restart);
}
