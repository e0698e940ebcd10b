//! Statistics of paired differences. The two ends of every interval lie in [-1, 1].

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use crate::interval::{normal_quantile, outwards};

/// Beyond this many steps, the exact test gives way to its normal limit.
const EXACT_STEPS: u64 = 1 << 20;

/// A t interval over cases, with half a case added at each extreme, so that cases that all agree do not look certain.
///
/// Each case gives the sum of its differences and their number. There must be at least one.
pub(crate) fn interval_over_cases(cases: &[(f64, f64)], confidence: f64) -> [f64; 2] {
    let count = cases.len() as f64;
    let t = StudentsT::new(0.0, 1.0, count)
        .expect("there is a case")
        .inverse_cdf((1.0 + confidence) / 2.0);
    let size = cases.iter().map(|(_, n)| n).sum::<f64>() / count;
    let sum = cases.iter().map(|(sum, _)| sum).sum::<f64>() / size;
    let (mean, centre) = ((sum / count).clamp(-1.0, 1.0), sum / (count + 1.0));
    let spread = cases.iter().map(|(sum, n)| ((sum - centre * n) / size).powi(2)).sum::<f64>()
        + 1.0
        + centre.powi(2);
    let margin = t * (spread / (count * (count + 1.0))).sqrt();
    outwards([(centre - margin).clamp(-1.0, mean), (centre + margin).clamp(mean, 1.0)])
}

/// Tango's score interval, which is to paired rates what Wilson's is to one. `rose` and `fell` are shares of `n` pairs.
pub(crate) fn interval_over_trials(rose: f64, fell: f64, n: f64, confidence: f64) -> [f64; 2] {
    let (z, observed) = (normal_quantile((1.0 + confidence) / 2.0), rose - fell);
    let is_plausible = |delta: f64| {
        // The likeliest share of falls, were `delta` the true difference.
        let b = (2.0 - observed) * delta - rose - fell;
        let falls = ((b * b + 8.0 * fell * delta * (1.0 - delta)).max(0.0).sqrt() - b) / 4.0;
        n * (observed - delta).powi(2) <= z * z * (2.0 * falls + delta * (1.0 - delta))
    };
    outwards([-1.0, 1.0].map(|mut outside: f64| {
        let mut inside = observed;
        for _ in 0..40 {
            let middle = f64::midpoint(inside, outside);
            if is_plausible(middle) { inside = middle } else { outside = middle }
        }
        outside
    }))
}

/// How often the clusters' net changes, given random signs, add up to as much as they did. Two-sided.
///
/// Where each cluster is one pair, this is McNemar's exact test.
pub(crate) fn sign_flip_test(changes: impl IntoIterator<Item = i64>) -> f64 {
    let moved: Vec<i64> = changes.into_iter().filter(|change| *change != 0).collect();
    let observed = moved.iter().sum::<i64>().unsigned_abs();
    let total: u64 = moved.iter().map(|change| change.unsigned_abs()).sum();
    if observed == 0 {
        return 1.0;
    }
    // A sum is as extreme when the sizes on one side come to no more than this.
    let minority = (total - observed) / 2;
    if minority.saturating_mul(moved.len() as u64) > EXACT_STEPS {
        let spread = moved.iter().map(|change| (*change as f64).powi(2)).sum::<f64>().sqrt();
        return 2.0 * Normal::standard().sf((observed - 1) as f64 / spread);
    }
    let mut chances = vec![0.0; minority as usize + 1];
    chances[0] = 1.0;
    for size in moved.iter().map(|change| change.unsigned_abs() as usize) {
        for sum in (0..chances.len()).rev() {
            let joined = sum.checked_sub(size).map_or(0.0, |rest| chances[rest]);
            chances[sum] = (chances[sum] + joined) / 2.0;
        }
    }
    (2.0 * chances.iter().sum::<f64>()).min(1.0)
}

/// Replaces each p-value of a family by Holm's corrected one.
pub(crate) fn correct_by_holm(mut family: Vec<&mut f64>) {
    family.sort_by(|a, b| a.total_cmp(b));
    let mut floor = 0.0_f64;
    for (remaining, p) in (1..=family.len()).rev().zip(family) {
        floor = floor.max(*p * remaining as f64).min(1.0);
        *p = floor;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tangos_interval_matches_a_numerical_profile_of_the_likelihood() {
        for (rose, fell, n, expected) in [
            (1.0, 7.0, 21.0, [-0.5173, -0.026]),
            (0.0, 0.0, 20.0, [-0.1612, 0.1612]),
            (0.0, 5.0, 5.0, [-1.0, -0.131]),
            (0.0, 3.0, 3.0, [-1.0, 0.123]),
            (30.0, 12.0, 200.0, [0.0276, 0.1551]),
        ] {
            assert_eq!(interval_over_trials(rose / n, fell / n, n, 0.95), expected);
        }
    }

    #[test]
    fn unequal_cases_weigh_by_their_pairs() {
        let cases = [(-4.0, 10.0), (0.0, 2.0), (-3.0, 6.0), (1.0, 6.0), (-6.0, 6.0)];
        assert_eq!(interval_over_cases(&cases, 0.95), [-0.9731, 0.3064]);
    }

    #[test]
    fn the_sign_flip_test_agrees_with_counting_every_pattern() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let changes: Vec<i64> = (0..rng.usize(..9)).map(|_| rng.i64(-4..=6)).collect();
            let flipped = |pattern: u32| {
                let sign = |index: u32| if pattern >> index & 1 == 1 { -1 } else { 1 };
                changes.iter().zip(0..).map(|(change, index)| change * sign(index)).sum::<i64>()
            };
            let patterns = 1u32 << changes.len();
            let extreme = (0..patterns).filter(|own| flipped(*own).abs() >= flipped(0).abs());
            let counted = extreme.count() as f64 / f64::from(patterns);
            assert_eq!(sign_flip_test(changes.clone()), counted, "{changes:?}");
        }
    }

    #[test]
    fn single_pairs_give_the_binomial_tail_at_any_size() {
        for (rose, fell, exact) in [(1, 7, 0.0703), (15, 5, 0.0414), (2060, 1940, 0.0599)] {
            let p = sign_flip_test([vec![1; rose], vec![-1; fell]].concat());
            assert!((p - exact).abs() < 1e-4, "{p}");
        }
    }

    #[test]
    fn holm_multiplies_by_rank_and_keeps_the_order() {
        let mut family = [0.04, 0.01, 0.03, 0.6];
        correct_by_holm(family.iter_mut().collect());
        assert_eq!(family.map(|p| (p * 100.0).round()), [9.0, 4.0, 9.0, 60.0]);
    }
}
