//! Chooses cases by a Sweep's globs.

use aftermath_spec::{Case, Problem, Track, nearest};
use globset::{GlobBuilder, GlobSetBuilder};

use crate::Catalogue;

/// The track's cases that any glob matches. `*` matches `/` too.
pub fn select<'a>(
    catalogue: &'a Catalogue,
    track: Track,
    globs: &[String],
    path: &str,
) -> Result<Vec<&'a Case>, Problem> {
    let cases =
        || catalogue.entries().map(|entry| &entry.case).filter(move |case| case.track() == track);
    let list = format!(
        "`aftermath list {}` shows the built-in ids",
        path.rsplit('/').next().unwrap_or_default()
    );
    let mut matchers = Vec::new();
    for (index, glob) in globs.iter().enumerate() {
        let path = format!("{path}/{index}");
        // A set reports a pattern that is too large, where a single matcher panics.
        let matcher =
            GlobBuilder::new(glob).build().and_then(|glob| GlobSetBuilder::new().add(glob).build());
        let matcher = matcher.map_err(|error| {
            Problem::new(&path, error.to_string(), "write a glob like `payments/*`")
        })?;
        if !cases().any(|case| matcher.is_match(case.id())) {
            let remedy = nearest(glob, cases().map(Case::id))
                .map_or_else(|| list.clone(), |id| format!("did you mean `{id}`? {list}"));
            return Err(Problem::new(path, format!("`{glob}` matches no case"), remedy));
        }
        matchers.push(matcher);
    }
    Ok(cases().filter(|case| matchers.iter().any(|matcher| matcher.is_match(case.id()))).collect())
}
