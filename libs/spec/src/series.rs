//! The runs of one Sweep name or CronSweep are a series: `NAME`, then `NAME.DATE-TIME-ID`. No Sweep's name has a dot, and
//! the order of the names is the order of time.

/// A run's name without its stamp, if it has one.
pub fn stamped_series(run: &str) -> Option<&str> {
    let (series, stamp) = run.rsplit_once('.')?;
    let is_number = |part: &str| part.parse::<u32>().is_ok();
    matches!(Vec::from_iter(stamp.split('-'))[..], [date, time, _] if date.len() == 8 && is_number(date) && is_number(time))
        .then_some(series)
}
