//! Warnings by kind, each kind capped, so that one mistake in a large file cannot bury the others.

use std::collections::BTreeMap;

const SHOWN_OF_A_KIND: usize = 20;

#[derive(Debug, Default)]
pub struct Warnings {
    /// The first few of each kind, and how many there were.
    kinds: BTreeMap<&'static str, (Vec<String>, usize)>,
}

impl Warnings {
    /// `kind` is a plural that a count can follow, such as "pairs that were skipped".
    pub(crate) fn add(&mut self, kind: &'static str, warning: String) {
        let (shown, count) = self.kinds.entry(kind).or_default();
        *count += 1;
        shown.extend((*count <= SHOWN_OF_A_KIND).then_some(warning));
    }

    pub fn into_lines(self) -> impl Iterator<Item = String> {
        self.kinds.into_iter().flat_map(|(kind, (shown, count))| {
            let total = match count - shown.len() {
                0 => (count > 1).then(|| format!("{kind}: {count}")),
                hidden => Some(format!("{kind}: {count} ({hidden} not shown)")),
            };
            shown.into_iter().chain(total)
        })
    }
}
