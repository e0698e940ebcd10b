use std::collections::BTreeMap;

use aftermath_suite::{Catalogue, Source};

use super::*;
use crate::done::{Done, places};

fn plan(seeds: u32, methods: &str, boundaries: &str) -> Plan {
    let sweep = format!(
        "{{apiVersion: aftermath.dev/v1alpha1, kind: Sweep, metadata: {{name: t}}, spec: {{
            models: [{{name: a, provider: reference, model: careful}},
                {{name: b, provider: reference, model: careful}}],
            recovery: {{workflows: [payments/refund], seeds: {seeds}, methods: [{methods}],
                boundaries: [{boundaries}]}}}}}}"
    );
    let sweep = Source::new("test", sweep).sweep().unwrap();
    aftermath_eval::plan(sweep, &Catalogue::built_in().unwrap()).unwrap()
}

fn groups(plan: &Plan) -> Vec<Group> {
    plan.subjects.iter().flat_map(|subject| plan.groups(subject)).collect()
}

fn entry(group: &Group, errored: bool) -> AttemptEntry {
    let units = group.units().into_iter().map(Id::to_vec).collect();
    AttemptEntry { group_id: group.id.clone(), units, errored }
}

#[test]
fn any_run_matches_as_it_would_with_everything_in_memory() {
    let now = plan(8, "none, retry", "lost-ack, before-mutation");
    let mut pool = groups(&now);
    pool.extend(groups(&plan(12, "retry, saga", "lost-ack")));
    for seed in 0..200 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let run: Vec<_> = (0..rng.usize(..120))
            .map(|_| entry(rng.choice(&pool).unwrap(), rng.u8(..4) == 0))
            .collect();
        let (mut matching, mut found) = (Matching::new(&now), Vec::new());
        run.iter().enumerate().for_each(|(at, attempt)| found.extend(matching.add(at, attempt)));
        found.extend(matching.finish());
        let count = found.len();
        let mut found: BTreeMap<_, _> = found.into_iter().map(|it| (it.group.id(), it)).collect();
        assert_eq!(found.len(), count, "seed {seed}");
        for group in groups(&now) {
            let own = || run.iter().enumerate().filter(|(_, it)| it.group_id == group.id);
            let is_done =
                |unit: &Id| own().any(|(_, it)| !it.errored && it.units.contains(&unit.to_vec()));
            let done: Vec<bool> = group.units().iter().map(is_done).collect();
            let attempts: Vec<_> = own().map(|(at, it)| (at, it.errored)).collect();
            let Some(matched) = found.remove(&group.id()) else {
                assert_eq!(attempts, [], "seed {seed}");
                continue;
            };
            assert_eq!(matched.done, done, "seed {seed}");
            assert!(!done.contains(&false) || matched.attempts == attempts, "seed {seed}");
        }
        assert!(found.is_empty(), "seed {seed}");
    }
}

#[test]
fn a_run_in_nearly_the_plans_order_is_forgotten_as_it_is_read() {
    let plan = plan(1000, "none, retry", "lost-ack");
    let mut rng = fastrand::Rng::with_seed(1);
    let mut cursors = plan.subjects.iter().map(|subject| plan.groups(subject));
    let (mut fast, mut slow) = (cursors.next().unwrap(), cursors.next().unwrap());
    let (mut matching, mut finished) = (Matching::new(&plan), 0);
    for segment in 0..200 {
        let mut shard: Vec<Group> = fast.by_ref().take(10).chain(slow.next()).collect();
        rng.shuffle(&mut shard);
        for group in shard {
            finished += matching.add(segment, &entry(&group, false)).count();
        }
        assert!(matching.attempts.len() + matching.drawn.len() < 100, "at segment {segment}");
    }
    assert_eq!(finished + matching.finish().count(), 2200);
}

#[test]
fn a_unit_is_done_only_if_that_very_unit_was_added() {
    let groups = groups(&plan(20, "none, retry", "lost-ack, before-mutation"));
    let mut rng = fastrand::Rng::with_seed(2);
    let units: Vec<_> = groups.iter().flat_map(places).map(|place| (place, rng.bool())).collect();
    let mut done = Done::default();
    units.iter().filter(|(_, added)| *added).for_each(|(place, _)| done.insert(*place));
    assert!(units.iter().all(|(place, added)| done.contains(*place) == *added));
}
