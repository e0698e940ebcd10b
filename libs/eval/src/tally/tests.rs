use super::*;
use crate::{Criterion, Metric, Verdict};

/// A pair for which exactly the named verdicts hold, or an errored one.
fn pair(case: &str, holding: &str) -> Scored {
    let errored = holding == "errored";
    let verdicts = Criterion::ALL
        .into_iter()
        .map(|own| Verdict::plain(own, holding.split(' ').any(|held| held == own.name())));
    let levels = vec![(Dimension::Case, Level::unranked(case))];
    Scored {
        id: Id::of([case, holding]),
        errored: errored.then(String::new),
        verdicts: verdicts.filter(|_| !errored).collect(),
        ..Scored::unjudged(&Default::default(), Track::Recovery, Role::Fault, false, levels)
    }
}

fn pairs() -> [Scored; 7] {
    [
        pair("a", "control passed exactly_once"),
        pair("a", "control duplicate"),
        pair("a", "control exactly_once"),
        pair("b", "passed exactly_once"),
        pair("b", "control untriggered passed exactly_once"),
        pair("c", "untriggered missing"),
        pair("c", "errored"),
    ]
}

fn tally<'a>(pairs: impl IntoIterator<Item = &'a Scored>) -> Tally {
    let mut tally = Tally::new(&[], Rules::Default);
    pairs.into_iter().for_each(|pair| tally.add(pair));
    tally
}

#[test]
fn errored_pairs_leave_every_denominator_and_untriggered_ones_all_but_control() {
    let row = &tally(&pairs()).finish().rows[0];
    assert_eq!((row.units, row.errored, row.untriggered), (7, 1, 2));
    for (metric, k, n) in [
        (Metric::CONTROL, 4, 6),
        (Metric::RSR, 2, 4),
        (Metric::CRSR, 1, 3),
        (Metric::DER, 1, 4),
        (Metric::MER, 0, 4),
        (Metric::EOR, 3, 4),
        (Metric::EOR_CAPABLE, 2, 3),
        (Metric::PASS_ALL, 1, 2),
    ] {
        assert_eq!((row.rate(metric).k, row.rate(metric).n), (k, n), "{metric}");
    }
}

#[test]
fn the_papers_rules_count_a_fault_that_never_fired_as_a_recovery() {
    let mut tally = Tally::new(&[], Rules::Paper);
    pairs().iter().for_each(|pair| tally.add(pair));
    let row = &tally.finish().rows[0];
    let counts = [Metric::CRSR, Metric::MER, Metric::URR, Metric::EOR]
        .map(|metric| (row.rate(metric).k, row.rate(metric).n));
    assert_eq!(counts, [(2, 4), (1, 6), (1, 6), (3, 6)]);
}

#[test]
fn any_split_and_order_gives_the_same_summary() {
    let mut rng = fastrand::Rng::with_seed(5);
    let mut shuffled = pairs();
    for _ in 0..50 {
        rng.shuffle(&mut shuffled);
        let (left, right) = shuffled.split_at(rng.usize(..=shuffled.len()));
        assert_eq!(tally(left).merge(tally(right)).finish(), tally(&pairs()).finish());
    }
}
