//! Rates, with intervals that treat the case, not the trial, as the unit.
//!
//! Repeats of one case are not independent, and a bootstrap over a dozen cases is far too narrow near 0 and 1. So half
//! an all-pass and half an all-fail case are added, and the spread between cases sets an effective sample size.

use serde::Serialize;
use statrs::distribution::{Beta, ContinuousCDF, Normal};

use crate::Truth;

/// `k` of the `n` trials that have a verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Count {
    pub k: u64,
    pub n: u64,
    pub unsure: u64,
}

/// A rate over nothing is null.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Rate {
    pub k: u64,
    pub n: u64,
    pub unsure: u64,
    pub rate: Option<f64>,
    /// It holds whatever the unsure trials are.
    pub ci95: Option<[f64; 2]>,
}

impl Count {
    pub fn new(k: u64, n: u64) -> Self {
        Self { k, n, unsure: 0 }
    }

    pub fn add(&mut self, other: Self) {
        self.k += other.k;
        self.n += other.n;
        self.unsure += other.unsure;
    }

    /// With every unsure trial given this verdict.
    pub(crate) fn assuming(self, holds: bool) -> Self {
        Self::new(self.k + self.unsure * u64::from(holds), self.n + self.unsure)
    }

    /// The trials as one, which holds if they all do.
    pub(crate) fn all(self) -> Self {
        match self {
            _ if self.k < self.n => Self::new(0, 1),
            Self { unsure: 0, n, .. } => Self::new(n.min(1), n.min(1)),
            _ => Self { unsure: 1, ..Self::default() },
        }
    }
}

impl From<bool> for Count {
    fn from(hit: bool) -> Self {
        Self::new(hit.into(), 1)
    }
}

impl From<Truth> for Count {
    fn from(truth: Truth) -> Self {
        truth.decided().map_or(Self { unsure: 1, ..Self::default() }, Self::from)
    }
}

impl From<Rate> for Count {
    fn from(Rate { k, n, unsure, .. }: Rate) -> Self {
        Self { k, n, unsure }
    }
}

/// With no interval.
impl From<Count> for Rate {
    fn from(Count { k, n, unsure }: Count) -> Self {
        Self { k, n, unsure, rate: (n > 0).then(|| k as f64 / n as f64), ci95: None }
    }
}

impl std::iter::Sum for Count {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        let mut total = Self::default();
        counts.for_each(|count| total.add(count));
        total
    }
}

impl Rate {
    pub fn over_cases(cases: impl IntoIterator<Item = Count>) -> Self {
        Self::new(cases, padded_interval)
    }

    pub(crate) fn new(
        cases: impl IntoIterator<Item = Count>,
        interval: fn(&[Count]) -> [f64; 2],
    ) -> Self {
        let cases = Vec::from_iter(cases.into_iter().filter(|case| case.n + case.unsure > 0));
        let total: Count = cases.iter().copied().sum();
        let assuming =
            |holds| interval(&Vec::from_iter(cases.iter().map(|case| case.assuming(holds))));
        let ci95 = match total.unsure {
            0 => (total.n > 0).then(|| interval(&cases)),
            _ => Some([assuming(false)[0], assuming(true)[1]]),
        };
        Self { ci95, ..total.into() }
    }
}

/// There must be a case, and none may be empty.
fn padded_interval(cases: &[Count]) -> [f64; 2] {
    let Count { k, n, .. } = cases.iter().copied().sum();
    let (hits, total, groups) = (k as f64, n as f64, cases.len() as f64);
    let mean_size = total / groups;
    let padded = total + mean_size;
    let p = (hits + mean_size / 2.0) / padded;
    let spread: f64 = cases.iter().map(|case| (case.k as f64 - p * case.n as f64).powi(2)).sum();
    let padding_spread = mean_size.powi(2) * (p.powi(2) + (1.0 - p).powi(2)) / 2.0;
    let variance = (spread + padding_spread) / padded.powi(2) * (groups + 1.0) / groups;
    let effective = padded.min(p * (1.0 - p) / variance);
    let beta = Beta::new(p * effective, (1.0 - p) * effective)
        .expect("the padding keeps p strictly between 0 and 1");

    let rate = hits / total;
    outwards([quantile(&beta, 0.025).min(rate), quantile(&beta, 0.975).max(rate)])
}

/// Bisection ends for any shape; the library's Newton steps can cycle on the extreme ones met here.
fn quantile(beta: &Beta, probability: f64) -> f64 {
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..32 {
        let middle = f64::midpoint(low, high);
        if beta.cdf(middle) < probability { low = middle } else { high = middle }
    }
    f64::midpoint(low, high)
}

/// The rate between Wilson's 95% bounds. They treat the trial as the unit, as a gate on these very cases does.
pub(crate) fn wilson(Count { k, n, .. }: Count) -> Option<[f64; 3]> {
    let (hits, trials, z) = (k as f64, n as f64, z95());
    let reach = z * (hits * (trials - hits) / trials + z * z / 4.0).sqrt();
    // Nine places hide the last bits, and so make the bounds of 0% and 100% exact.
    let bound = |reach: f64| ((hits + z * z / 2.0 + reach) / (trials + z * z) * 1e9).round() / 1e9;
    (n > 0).then(|| [bound(-reach).abs(), hits / trials, bound(reach)])
}

pub(crate) fn z95() -> f64 {
    normal_quantile(0.975)
}

pub(crate) fn normal_quantile(probability: f64) -> f64 {
    Normal::standard().inverse_cdf(probability)
}

/// Four places hide the last bits, in which machines' maths libraries differ.
pub(crate) fn outwards([low, high]: [f64; 2]) -> [f64; 2] {
    [(low * 1e4).floor() / 1e4, (high * 1e4).ceil() / 1e4]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_hits_in_twelve_cases_leaves_room_for_a_thirteenth() {
        let [low, high] = Rate::over_cases([Count::new(0, 20); 12]).ci95.unwrap();
        assert_eq!((low, (high * 1e3).round()), (0.0, 192.0));
    }

    #[test]
    fn a_rate_over_nothing_is_null() {
        let null = Rate { k: 0, n: 0, unsure: 0, rate: None, ci95: None };
        assert_eq!(Rate::over_cases([Count::default()]), null);
    }

    #[test]
    fn the_interval_holds_the_rate() {
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..300 {
            let cases: Vec<Count> = (0..rng.usize(1..40))
                .map(|_| {
                    let n = rng.u64(1..100_000);
                    Count { k: [0, n, rng.u64(..=n)][rng.usize(..3)], n, unsure: 0 }
                })
                .collect();
            let Rate { rate: Some(rate), ci95: Some([low, high]), .. } =
                Rate::over_cases(cases.clone())
            else {
                panic!()
            };
            let is_ordered = 0.0 <= low && low <= rate && rate <= high && high <= 1.0 && low < high;
            assert!(is_ordered, "{cases:?}");
        }
    }

    /// Each case's own rate comes from a beta distribution, simulated as an urn.
    #[test]
    fn simulated_coverage_is_at_least_88_percent() {
        const RUNS: usize = 1000;
        let mut rng = fastrand::Rng::with_seed(11);
        for truth in [0.01, 0.1, 0.5, 0.9] {
            for correlation in [0.05, 0.5, 0.95] {
                let weight = 1.0 / correlation - 1.0;
                let mut case = || {
                    let k = (0..20).fold(0, |k, n| {
                        let hit = rng.f64() < (truth * weight + k as f64) / (weight + f64::from(n));
                        k + u64::from(hit)
                    });
                    Count::new(k, 20)
                };
                let covers = |_: &usize| {
                    Rate::over_cases((0..12).map(|_| case()))
                        .ci95
                        .is_some_and(|[low, high]| (low..=high).contains(&truth))
                };
                let covered = (0..RUNS).filter(covers).count();
                let context = format!("at rate {truth}, correlation {correlation}");
                assert!(covered * 100 >= 88 * RUNS, "{covered} of {RUNS} {context}");
            }
        }
    }
}
