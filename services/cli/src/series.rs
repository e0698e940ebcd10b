//! Keeps a gate from judging an old run under a name that suggests the latest.

use aftermath_replay::Client;
use aftermath_spec::stamped_series;

use crate::failure::Failure;

/// In a cluster, a Sweep's name is only its first run's. A gate on that name must not pass in the place of a later run.
pub fn refuse_first(client: &Client, names: &[String]) -> Result<(), Failure> {
    let is_a_sweeps = |name: &&String| name.matches('/').count() == 1 && !name.contains('.');
    let firsts = Vec::from_iter(names.iter().filter(is_a_sweeps));
    if firsts.is_empty() {
        return Ok(());
    }
    let runs = client.clone().list_runs()?;
    for name in firsts {
        let later = runs.iter().filter(|run| stamped_series(&run.name) == Some(name));
        if let Some(newest) = later.map(|run| &run.name).max() {
            let remedy = format!(
                "judge `{newest}`, as `status.runName` gives it, or name the first by its whole address and leave out `--server`"
            );
            return Err(Failure::incomplete(format!(
                "`{name}` is the first of several runs of its Sweep"
            ))
            .hint(remedy));
        }
    }
    Ok(())
}
