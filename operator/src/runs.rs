//! Chooses the run that a Sweep writes to and the one that it is compared with.

use aftermath_proto::RunInfo;
use aftermath_spec::stamped_series;
use aftermath_spec::sweep::SweepSpec;
use kube::ResourceExt;

use crate::admit::{Obstacle, Reason};
use crate::objects::digest;
use crate::options::Options;
use crate::resource::{Status, Sweep};

/// What a Sweep says about runs, if anything.
pub fn request(spec: &SweepSpec) -> Option<String> {
    let asked = (&spec.continue_run, spec.baseline.as_ref().map(|baseline| &baseline.run));
    (asked != (&None, None)).then(|| digest(&asked))
}

pub fn are_chosen(sweep: &Sweep, spec: &SweepSpec) -> bool {
    sweep.status.run.is_some() && sweep.status.observed_runs == request(spec)
}

/// The Sweep's status with its choices. `existing` are the runs of its namespace.
pub fn choose(
    sweep: &Sweep,
    spec: &SweepSpec,
    existing: &[RunInfo],
    options: &Options,
) -> Result<Status, Obstacle> {
    let mut status = Status { observed_runs: request(spec), ..sweep.status.clone() };
    let kept = status.run.as_ref().map(|_| sweep.run_name());
    let (run, done) = match (&spec.continue_run, &kept) {
        (Some(name), _) => {
            find(sweep, "continueRun", name, existing).map(|run| (run.name.clone(), run.done))?
        }
        (None, Some(kept)) => (kept.clone(), 0),
        (None, None) => (new_name(sweep, existing), 0),
    };
    if kept.as_ref() != Some(&run) {
        (status.done, status.reused) = (Some(done), Some(done));
    }
    let baseline = match spec.baseline.as_ref().map(|baseline| &baseline.run) {
        Some(Some(name)) => Some(find(sweep, "baseline.run", name, existing)?),
        Some(None) => series(sweep, existing)
            .filter(|own| own.name < run && own.problem.is_empty())
            .filter(|own| own.planned > 0 && own.done >= own.planned)
            .max_by_key(|own| &own.name),
        None => None,
    };
    status.baseline = baseline.map(|baseline| baseline.name.clone());
    (status.run, status.run_name) = (Some(options.run_address(&run)), Some(run));
    Ok(status)
}

/// The name may have the namespace before it, as the status shows it.
fn find<'a>(
    sweep: &Sweep,
    field: &str,
    name: &str,
    existing: &'a [RunInfo],
) -> Result<&'a RunInfo, Obstacle> {
    let home = sweep.home();
    let full = format!("{home}/{}", name.strip_prefix(&format!("{home}/")).unwrap_or(name));
    existing.iter().find(|run| run.name == full).ok_or_else(|| {
        Obstacle::new(
            Reason::RunMissing,
            format!("the namespace `{home}` has no run `{name}`, which `{field}` names"),
            "`aftermath list runs` lists them",
        )
    })
}

fn new_name(sweep: &Sweep, existing: &[RunInfo]) -> String {
    let first = series_name(sweep);
    if first == sweep.full_name() && series(sweep, existing).next().is_none() {
        return first;
    }
    let created = sweep.creation_timestamp().map(|time| time.0).unwrap_or_default();
    // Two Sweeps of a series may be created within one second.
    format!("{first}.{}-{:.4}", created.strftime("%Y%m%d-%H%M%S"), digest(&sweep.uid()))
}

fn series_name(sweep: &Sweep) -> String {
    format!("{}/{}", sweep.home(), sweep.series())
}

fn series<'a>(
    sweep: &Sweep,
    existing: &'a [RunInfo],
) -> impl Iterator<Item = &'a RunInfo> + use<'a> {
    let name = series_name(sweep);
    existing.iter().filter(move |run| stamped_series(&run.name).unwrap_or(&run.name) == name)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::admit::parse;
    use crate::fixtures::{Scene, typed};
    use crate::resource::CRON_SWEEP;

    const STAMPED: &str = "team/nightly.20270115-080000-";

    /// A Sweep with one more field. Each run is a name and how many of its 8 pairs are done.
    fn choice(
        scene: &mut Scene,
        field: (&str, Value),
        runs: &[(&str, u64)],
    ) -> Result<Status, Obstacle> {
        scene.sweep.spec[field.0] = field.1;
        let info = |&(name, done): &(&str, u64)| RunInfo {
            name: name.into(),
            planned: 8,
            done,
            ..RunInfo::default()
        };
        let (spec, existing) =
            (parse(&scene.sweep).unwrap(), Vec::from_iter(runs.iter().map(info)));
        assert!(!are_chosen(&scene.sweep, &spec));
        scene.sweep.status = choose(&scene.sweep, &spec, &existing, &scene.installation.options)?;
        assert!(are_chosen(&scene.sweep, &spec));
        Ok(scene.sweep.status.clone())
    }

    #[test]
    fn a_new_sweep_never_takes_an_earlier_run() {
        let name = |runs: &[(&str, u64)]| {
            let status = choice(&mut Scene::new(), ("workers", json!(1)), runs).unwrap();
            assert_eq!(status.reused, Some(0));
            status.run_name.unwrap()
        };
        assert_eq!(name(&[("team/nightly-2", 8)]), "team/nightly");
        assert!(name(&[("team/nightly", 0)]).starts_with(STAMPED));
        assert!(name(&[("team/nightly.20260101-000000-abcd", 8)]).starts_with(STAMPED));
    }

    #[test]
    fn a_run_is_continued_on_request_and_only_within_the_namespace() {
        let runs = [("team/old", 5), ("other/old", 8)];
        let ask = |name| choice(&mut Scene::new(), ("continueRun", json!(name)), &runs);
        for name in ["old", "team/old"] {
            let status = ask(name).unwrap();
            assert_eq!((status.run_name.as_deref(), status.reused), (Some("team/old"), Some(5)));
        }
        for name in ["older", "other/old", "../other/old"] {
            assert_eq!(ask(name).unwrap_err().reason, Reason::RunMissing);
        }
    }

    #[test]
    fn the_previous_run_is_the_last_complete_one_of_the_series() {
        let runs = [
            ("team/nightly", 8),
            ("team/nightly.20270113-080000-ffff", 8),
            ("team/nightly.20270114-080000-0000", 7),
            ("team/nightly.20270116-080000-0000", 8),
            ("team/nightly-2", 8),
        ];
        let previous = || ("baseline", json!({"gates": ["der>0"]}));
        let mut scene = Scene::new();
        scene.sweep.metadata.name = Some("nightly-29999999".into());
        scene.sweep.metadata.labels = typed(json!({CRON_SWEEP: "nightly"}));
        let first = choice(&mut scene, previous(), &runs).unwrap();
        assert_eq!(first.baseline.as_deref(), Some(runs[1].0));
        assert!(first.run_name.as_ref().unwrap().starts_with(STAMPED));

        let named = ("baseline", json!({"run": "nightly-2", "gates": ["der>0"]}));
        let edited = choice(&mut scene, named, &runs).unwrap();
        assert_eq!(
            (edited.baseline.as_deref(), edited.run_name),
            (Some(runs[4].0), first.run_name)
        );
        assert_eq!(choice(&mut Scene::new(), previous(), &[]).unwrap().baseline, None);
    }

    #[test]
    fn a_sweep_of_the_first_release_keeps_its_run() {
        let mut sweep = Scene::new().sweep;
        sweep.status.run = Some("http://replay:7070/team/nightly".into());
        assert!(are_chosen(&sweep, &parse(&sweep).unwrap()));
        assert_eq!(sweep.run_name(), "team/nightly");
    }
}
