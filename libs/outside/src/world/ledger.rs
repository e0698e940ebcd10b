//! Finds the new effects in a world's listing of all that have happened.

use std::collections::BTreeMap;

use crate::Error;

/// How often each effect has been listed so far.
#[derive(Default)]
pub(super) struct Ledger(BTreeMap<String, usize>);

impl Ledger {
    /// Gives `new` the lines that the last listing lacked. A list that shrinks could hide a duplicate, so it is refused.
    pub fn read(&mut self, listing: &str, mut new: impl FnMut(String)) -> Result<(), Error> {
        let mut unseen = std::mem::take(&mut self.0);

        for effect in listing.lines().map(str::trim).filter(|line| !line.is_empty()) {
            *self.0.entry(effect.into()).or_default() += 1;
            match unseen.get_mut(effect) {
                Some(count @ 1..) => *count -= 1,
                _ => new(effect.into()),
            }
        }
        match unseen.into_iter().find(|(_, count)| *count > 0) {
            Some((effect, _)) => Err(Error::Command {
                role: "effects",
                what: format!(
                    "no longer lists `{effect}`; it must print a line for each thing that has happened in the trial, and never change one"
                ),
            }),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_commit_is_news_once_whatever_the_order_of_the_listing() {
        let mut rng = fastrand::Rng::with_seed(3);
        let (mut ledger, mut committed) = (Ledger::default(), Vec::new());
        for _ in 0..100 {
            let mut fresh =
                Vec::from_iter((0..rng.usize(..3)).map(|_| format!("pay/{}", rng.u8(..4))));
            committed.extend(fresh.clone());
            rng.shuffle(&mut committed);
            let mut news = Vec::new();
            ledger.read(&committed.join(" \r\n\n"), |effect| news.push(effect)).unwrap();
            news.sort();
            fresh.sort();
            assert_eq!(news, fresh);
        }
        assert!(ledger.read(&committed[1..].join("\n"), drop).is_err());
    }
}
