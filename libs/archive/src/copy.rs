//! Copies a run byte for byte, checking every hash on the way.

use crate::run::commit_name;
use crate::{Error, History, Run, SegmentRef};

/// Brings `to` up to date with `from` and its layers, and returns how many commits were new. Cut short, it leaves a sound, shorter run.
pub fn copy(from: &Run, to: &Run) -> Result<u64, Error> {
    let own = copy_commits(from, to)?;
    from.layer_names()?
        .iter()
        .try_fold(own, |sum, name| Ok(sum + copy_commits(&from.layer(name), &to.layer(name))?))
}

fn copy_commits(from: &Run, to: &Run) -> Result<u64, Error> {
    let (have, want) = (History::read(to, |_, _| {})?, from.commit_count()?);
    if want == 0 {
        return Err(Error::NotARun(from.address()));
    }
    // Each commit names its parent's hash, so one that matches vouches for all before it.
    if let Some(name) = have.commits.min(want).checked_sub(1).map(commit_name)
        && from.get(&name)? != to.get(&name)?
    {
        return Err(Error::Occupied(to.address()));
    }
    let mut parent = have.head;
    for number in have.commits..want {
        let (commit, hash) = from.commit(number, &parent)?;
        for entry in commit.segments {
            let segment = SegmentRef { hash: entry.hash, size: entry.size };
            to.create_segment(&segment.hash, &from.segment_bytes(&segment)?)?;
        }
        if !to.create(&commit_name(number), &from.get(&commit_name(number))?)? {
            return Err(Error::Occupied(to.address()));
        }
        parent = hash;
    }
    Ok(want.saturating_sub(have.commits))
}
