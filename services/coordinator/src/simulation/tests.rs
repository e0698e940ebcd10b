use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

use aftermath_archive::Run;
use aftermath_checker::{Undisturbed, Violation};
use fastrand::Rng;

use super::bugs::{Bug, PLANTED};
use super::faults::Schedule;
use super::sweep::{CALLS_PER_GROUP, GROUPS};
use super::world::World;

static UNDISTURBED: LazyLock<Undisturbed> = LazyLock::new(|| {
    let mut world = World::new(Rng::with_seed(0), Schedule::default());
    world.run();
    let calls = world.audit.evidence().calls;
    assert_eq!(calls, u64::from(GROUPS * CALLS_PER_GROUP));
    Undisturbed::new(&Run::new(world.store), calls)
});

#[derive(Debug, PartialEq)]
enum Failure {
    Stalled,
    Panicked,
    Violated(Violation),
}

/// How many schedules met each thing of note.
type Tally = BTreeMap<String, u64>;

fn simulate(seed: u64, bug: Option<Bug>, verbose: bool) -> Result<World, Failure> {
    let undisturbed = &*UNDISTURBED;
    let mut rng = Rng::with_seed(seed);
    let schedule = Schedule::draw(&mut rng);
    let mut world = World::new(rng, schedule);
    world.verbose = verbose;
    world.note(format_args!("{:?}", world.schedule));
    PLANTED.set(bug);
    let ran = catch_unwind(AssertUnwindSafe(|| world.run()));
    PLANTED.set(None);
    ran.map_err(|_| Failure::Panicked)?;
    let (audit, evidence) = (&world.audit, world.audit.evidence());
    world
        .note(format_args!("{evidence:?}\n{:?}\nforfeited {:?}", audit.requested, audit.forfeited));
    if !world.is_complete {
        return Err(Failure::Stalled);
    }
    undisturbed.check(&Run::new(world.store.connect()), &evidence).map_err(Failure::Violated)?;
    Ok(world)
}

fn count(world: &World, tally: &mut Tally) {
    let evidence = world.audit.evidence();
    let spending = evidence.spending.unwrap_or_default();
    let most = spending.budget + spending.concurrency + evidence.lost_in_flight;
    let noted = [
        ("schedules", true),
        ("with two live coordinators", world.had_two_coordinators),
        ("with calls lost in flight", evidence.lost_in_flight > 0),
        ("with no lease or disk lost", world.audit.forfeited.is_empty()),
        ("that requested a lost lease's answers again", evidence.lost_unacknowledged > 0),
        ("with a budget", evidence.spending.is_some()),
        (
            "that overspent by calls in flight when a stream, lease or coordinator was lost",
            spending.paid > most,
        ),
    ];
    let noted = noted.into_iter().filter(|(_, holds)| *holds).map(|(what, _)| what.to_owned());
    for what in noted.chain(world.injected.keys().map(|fault| format!("with {fault:?}"))) {
        *tally.entry(what).or_default() += 1;
    }
}

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|text| text.parse().expect("a number"))
}

/// `AFTERMATH_SCHEDULES` sets their number. `AFTERMATH_SEED` runs one, and tells what happens in it.
#[test]
fn every_schedule_ends_as_an_undisturbed_run_would() {
    if let Some(seed) = setting("AFTERMATH_SEED") {
        return assert_eq!(simulate(seed, None, true).err(), None);
    }
    let schedules = setting("AFTERMATH_SCHEDULES").unwrap_or(300);
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let outcome = std::sync::Mutex::new((Tally::new(), BTreeMap::new()));
    std::thread::scope(|scope| {
        for first in 0..threads as u64 {
            let outcome = &outcome;
            scope.spawn(move || {
                for seed in (first..schedules).step_by(threads) {
                    match simulate(seed, None, false) {
                        Ok(world) => count(&world, &mut outcome.lock().unwrap().0),
                        Err(failure) => drop(outcome.lock().unwrap().1.insert(seed, failure)),
                    }
                }
            });
        }
    });
    let (tally, failures) = outcome.into_inner().unwrap();
    tally.iter().for_each(|(what, schedules)| println!("{schedules:>6} {what}"));
    failures.iter().take(20).for_each(|(seed, why)| println!("AFTERMATH_SEED={seed}: {why:?}"));
    assert!(failures.is_empty(), "{} schedules failed", failures.len());
}

/// The bug must show in one of the first schedules, show again from the seed alone, and be the cause.
#[track_caller]
fn finds(bug: Bug, is_expected: impl Fn(&Failure) -> bool) {
    let failing = |seed| Some((seed, simulate(seed, Some(bug), false).err().filter(&is_expected)?));
    let (seed, failure) = (0..2_000).find_map(failing).expect("no schedule shows the bug");
    println!("{bug:?} shows at seed {seed}: {failure:?}");
    assert_eq!(simulate(seed, Some(bug), false).err(), Some(failure));
    assert_eq!(simulate(seed, None, false).err(), None);
}

#[test]
fn a_planted_double_count_is_found() {
    finds(Bug::ArchiveIsForgotten, |failure| {
        matches!(failure, Failure::Violated(Violation::Miscounted { times: 2.., .. }))
    });
}

#[test]
fn planted_repeats_of_model_calls_are_found() {
    finds(Bug::ClaimsAreNotAwaited, |failure| {
        matches!(failure, Failure::Violated(Violation::Calls { .. }))
    });
}

#[test]
fn planted_overspending_is_found() {
    finds(Bug::SpendingIsForgotten, |failure| {
        matches!(failure, Failure::Violated(Violation::Overspent { .. }))
    });
}

#[test]
fn planted_spending_ahead_of_the_archive_is_found() {
    finds(Bug::SpendingRunsAhead, |failure| {
        matches!(failure, Failure::Violated(Violation::Overspent { .. }))
    });
}

#[test]
fn a_planted_lack_of_fencing_is_found() {
    finds(Bug::CommitsOverwrite, |failure| matches!(failure, Failure::Violated(_)));
}

#[test]
fn a_planted_stall_is_found() {
    finds(Bug::RepeatedCallsAreServed, |failure| *failure == Failure::Stalled);
}
