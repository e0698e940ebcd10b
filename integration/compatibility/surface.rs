//! An interface as lines of text: what it offers, which must stay, and what it demands, which must not grow.

use std::collections::BTreeSet;
use std::fs;

use super::in_checkout;

const OFFERS: &str = " offers ";
const DEMANDS: &str = " demands ";

#[derive(Default)]
pub struct Surface {
    lines: BTreeSet<String>,
}

impl Surface {
    pub fn offer(&mut self, place: &str, what: &str) {
        self.lines.insert(format!("{place}{OFFERS}{what}"));
    }

    /// One that reads `max… N` or `min… N` may be loosened later.
    pub fn demand(&mut self, place: &str, what: &str) {
        self.lines.insert(format!("{place}{DEMANDS}{what}"));
    }

    /// What a user of `old` would stumble over. A new place may demand anything.
    pub fn breaks(&self, old: &Self) -> Vec<String> {
        let gone = old.lines.difference(&self.lines).filter(|line| !line.contains(DEMANDS));
        let is_tighter = |line: &&String| {
            line.split_once(DEMANDS).is_some_and(|(place, demand)| {
                old.after(&format!("{place}{OFFERS}")).next().is_some()
                    && !old.implies(place, demand)
            })
        };
        let new = self.lines.difference(&old.lines).filter(is_tighter);
        gone.map(|line| format!("gone: {line}"))
            .chain(new.map(|line| format!("new: {line}")))
            .collect()
    }

    #[track_caller]
    pub fn assert_keeps_baseline(&self, name: &str) {
        let file = in_checkout(&format!("integration/compatibility/baseline/{name}.txt"));
        if std::env::var_os("AFTERMATH_REFRESH_BASELINE").is_some() {
            let text = String::from_iter(self.lines.iter().map(|line| format!("{line}\n")));
            fs::write(&file, text).unwrap();
        }
        let old =
            Self { lines: fs::read_to_string(file).unwrap().lines().map(String::from).collect() };
        assert!(!old.lines.is_empty());
        let breaks = self.breaks(&old);
        assert!(breaks.is_empty(), "this breaks users of the last release:\n{}", breaks.join("\n"));
    }

    /// Whether a bound at least as tight stands already.
    fn implies(&self, place: &str, demand: &str) -> bool {
        let Some((name, Ok(new))) =
            demand.split_once(' ').map(|(name, n)| (name, n.parse::<f64>()))
        else {
            return false;
        };
        let start = format!("{place}{DEMANDS}{name} ");
        let mut bounds = self.after(&start).filter_map(|bound| bound.parse::<f64>().ok());
        bounds.any(|old| {
            name.starts_with("max") && old <= new || name.starts_with("min") && old >= new
        })
    }

    /// The rest of each line that has this start.
    fn after<'a>(&'a self, start: &'a str) -> impl Iterator<Item = &'a str> {
        self.lines.range(start.to_owned()..).map_while(move |line| line.strip_prefix(start))
    }
}

/// Makes each replacement in `text`, and compares what `read` finds before and after. An empty phrase means no break.
#[track_caller]
pub fn check_changes(read: impl Fn(&str) -> Surface, text: &str, changes: &[[&str; 3]]) {
    for [from, to, phrase] in changes {
        assert!(text.contains(from), "no `{from}`");
        let breaks = read(&text.replace(from, to)).breaks(&read(text)).join("\n");
        assert!(breaks.contains(phrase), "{to}: {breaks}");
        assert!(breaks.is_empty() == phrase.is_empty(), "{to}: {breaks}");
    }
}
