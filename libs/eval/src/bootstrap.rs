//! The papers' percentile bootstrap over cases, draw for draw as NumPy's `RandomState(42)` makes it.

use rand_mt::Mt;

use crate::Count;

const RESAMPLES: usize = 10_000;

/// There must be a case, and none may be empty.
pub(crate) fn interval(cases: &[Count]) -> [f64; 2] {
    let share = |count: Count| count.k as f64 / count.n as f64;
    if cases.iter().all(|case| share(*case) == share(cases[0])) {
        return [share(cases[0]); 2];
    }
    let mut twister = Mt::new(42);
    let mask = cases.len().next_power_of_two() - 1;
    // NumPy masks each number, and rejects those out of range.
    let mut draws =
        std::iter::repeat_with(|| cases.get(twister.next_u32() as usize & mask)).flatten();
    let mut resample = || {
        let mut pooled = Count::default();
        draws.by_ref().take(cases.len()).for_each(|case| pooled.add(*case));
        share(pooled)
    };
    let mut rates: Vec<f64> = (0..RESAMPLES).map(|_| resample()).collect();
    rates.sort_by(f64::total_cmp);
    [0.025, 0.975].map(|level| {
        let position = level * (RESAMPLES - 1) as f64;
        let (below, above) = (rates[position as usize], rates[position as usize + 1]);
        below + (above - below) * position.fract()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The bounds are NumPy's, from `RandomState(42).choice(7, 7)` repeated and `percentile`.
    #[test]
    fn the_digits_match_numpy() {
        let cases = [(3, 20), (0, 19), (17, 17), (9, 23), (1, 11), (12, 13), (5, 29)]
            .map(|(k, n)| Count::new(k, n));
        let [low, high] = interval(&cases);
        let is_close =
            (low - 0.1392405063291).abs() < 1e-12 && (high - 0.6446280991736).abs() < 1e-12;
        assert!(is_close, "{low} {high}");
    }
}
