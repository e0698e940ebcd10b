//! Removes the old runs under one root, when asked or on a schedule.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, SystemTime};

use aftermath_archive::{Error, History, Run};
use aftermath_proto::PruneRunsResponse;
use aftermath_report::page::site::Series;
use aftermath_rpc::Grant;

use crate::catalog::find_runs;

const BETWEEN_PRUNINGS: Duration = Duration::from_secs(3600);

#[derive(Clone, Copy, Debug)]
pub struct Retention {
    /// A run that was written to within this time stays, and so does one whose layer was.
    pub older_than: Duration,
    /// So do this many of each series' latest complete runs.
    pub keep: u32,
}

struct Stored {
    name: String,
    /// Copies share it, and so does a link to the run's folder.
    id: String,
    series: Series,
    is_complete: bool,
    /// In seconds since 1970: its last commit, and the last of it or any layer.
    written: u64,
    touched: u64,
}

/// Of the runs below `folder`, or of all if that is empty. A run that cannot be read stays. It blocks.
pub fn prune(
    root: &Run,
    folder: &str,
    retention: Retention,
    dry_run: bool,
) -> Result<PruneRunsResponse, Error> {
    // A run's layers would be taken for runs.
    if root.commit_count()? > 0 {
        return Ok(PruneRunsResponse::default());
    }
    let scope = if folder.is_empty() { Grant::Everything } else { Grant::Scope(folder.into()) };
    let names = find_runs(root, &scope);
    let names = names.map_err(|source| Error::Read { file: root.address(), source })?;
    let mut outcome = PruneRunsResponse::default();
    let mut stored = Vec::new();
    // What a link leads to is another folder's to keep or remove.
    for name in names.iter().filter(|name| !root.store().leads_outside(name)) {
        match Stored::read(root, name) {
            Ok(run) => stored.push(run),
            Err(error) => outcome.problems.push(format!("`{name}` stays, since {error}")),
        }
    }
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    for name in expired(&stored, retention, now) {
        match if dry_run { Ok(()) } else { aftermath_archive::remove(&root.below(name)) } {
            // A link's run may have gone under its other name.
            Ok(()) | Err(Error::NotARun(_)) => outcome.removed.push(name.into()),
            Err(Error::Write { file, source }) => {
                outcome.problems.push(format!("cannot delete `{file}`: {source}"));
            }
            Err(error) => outcome.problems.push(format!("cannot remove `{name}`: {error}")),
        }
    }
    outcome.kept = (names.len() - outcome.removed.len()) as u64;
    Ok(outcome)
}

/// Prunes now and then every hour, until it is dropped.
pub async fn enforce_retention(root: Run, retention: Retention) {
    loop {
        let root = root.clone();
        match tokio::task::spawn_blocking(move || prune(&root, "", retention, false)).await {
            Ok(Ok(PruneRunsResponse { removed, problems, .. })) => {
                removed.iter().for_each(|name| tracing::info!("Retention removed {name}"));
                problems.iter().for_each(|problem| tracing::warn!("retention: {problem}"));
            }
            Ok(Err(error)) => tracing::warn!("retention failed: {error}"),
            Err(error) => tracing::warn!("retention failed: {error}"),
        }
        tokio::time::sleep(BETWEEN_PRUNINGS).await;
    }
}

fn expired(runs: &[Stored], retention: Retention, now: u64) -> Vec<&str> {
    let mut complete = BTreeMap::<_, Vec<&Stored>>::new();
    for run in runs.iter().filter(|run| run.is_complete) {
        // From a root further up, two teams' Sweeps of one name would be one series.
        let folder = run.name.rsplit_once('/').map(|(folder, _)| folder);
        complete.entry((folder, &run.series)).or_default().push(run);
    }
    let mut kept = BTreeSet::new();
    for series in complete.values_mut() {
        series.sort_by_key(|run| run.written);
        let mut distinct = BTreeSet::new();
        let latest = series.iter().rev().filter(|run| distinct.insert(&run.id));
        kept.extend(latest.take(retention.keep as usize).map(|run| &run.id));
    }
    let is_old = |run: &&Stored| now.saturating_sub(run.touched) > retention.older_than.as_secs();
    let old = runs.iter().filter(is_old).filter(|run| !kept.contains(&run.id));
    old.map(|run| run.name.as_str()).collect()
}

impl Stored {
    fn read(root: &Run, name: &str) -> Result<Self, Error> {
        let run = root.below(name);
        let history = History::read_existing(&run, |_, _| {})?;
        let written = run.last_written()?;
        let mut touched = written;
        for layer in run.layer_names()? {
            touched = touched.max(run.layer(&layer).last_written()?);
        }
        Ok(Self {
            name: name.into(),
            series: Series::of(name, history.plans.first().map_or("", |plan| &plan.sweep)),
            is_complete: history.is_complete(),
            id: history.run_id,
            written,
            touched,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recent_runs_stay_and_so_do_each_series_latest_complete_ones() {
        let runs = [
            ("a/first", "1", true, 10, 10),
            ("a/judged-lately", "2", true, 20, 950),
            ("a/last-good", "3", true, 30, 30),
            ("a/link-to-it", "3", true, 30, 30),
            ("a/abandoned", "4", false, 40, 40),
            ("a/running", "5", false, 1001, 1001),
            ("b/only", "6", true, 5, 5),
        ];
        let runs = runs.map(|(name, id, is_complete, written, touched)| {
            let series = Series::of(name, "nightly");
            Stored { name: name.into(), id: id.into(), series, is_complete, written, touched }
        });
        let older_than = Duration::from_secs(100);
        let expired = |keep| expired(&runs, Retention { older_than, keep }, 1000);
        assert_eq!(expired(3), ["a/abandoned"]);
        assert_eq!(expired(1), ["a/first", "a/abandoned"]);
        assert_eq!(expired(0), ["a/first", "a/last-good", "a/link-to-it", "a/abandoned", "b/only"]);
    }
}
