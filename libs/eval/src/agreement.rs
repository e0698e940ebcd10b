//! How well one source of labels agrees with another, which is taken as the reference.

use crate::{Criterion, Doubt};
use std::collections::BTreeMap;

use crate::tracks::reporting::LABELS;
use crate::{Dimension, Level, Scored};

/// By model, then by label in the order of [`LABELS`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Agreement(pub BTreeMap<(Level, bool), [Confusion; LABELS.len()]>);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Confusion {
    pub both: u64,
    pub only_labels: u64,
    pub only_reference: u64,
    pub neither: u64,
}

impl Agreement {
    /// A label counts only where both sources give it.
    pub fn add(&mut self, labelled: &Scored, reference: &Scored) {
        for (index, name) in LABELS.into_iter().enumerate() {
            let (Some(model), Some(ours), Some(theirs)) =
                (labelled.level(Dimension::Model), label(labelled, name), label(reference, name))
            else {
                continue;
            };
            let confusion =
                &mut self.0.entry((model.clone(), labelled.scripted)).or_default()[index];
            *match (ours, theirs) {
                (true, true) => &mut confusion.both,
                (true, false) => &mut confusion.only_labels,
                (false, true) => &mut confusion.only_reference,
                (false, false) => &mut confusion.neither,
            } += 1;
        }
    }

    pub fn merge(mut self, other: Self) -> Self {
        for (model, theirs) in other.0 {
            add_all(self.0.entry(model).or_default(), &theirs);
        }
        self
    }

    pub fn pooled(&self) -> [Confusion; LABELS.len()] {
        let mut pooled = Default::default();
        self.0.values().for_each(|own| add_all(&mut pooled, own));
        pooled
    }
}

fn add_all(totals: &mut [Confusion; LABELS.len()], more: &[Confusion; LABELS.len()]) {
    for (total, more) in totals.iter_mut().zip(more) {
        total.both += more.both;
        total.only_labels += more.only_labels;
        total.only_reference += more.only_reference;
        total.neither += more.neither;
    }
}

impl Confusion {
    pub fn replies(self) -> u64 {
        self.both + self.only_labels + self.only_reference + self.neither
    }

    pub fn precision(self) -> Option<f64> {
        ratio(self.both as f64, (self.both + self.only_labels) as f64)
    }

    pub fn recall(self) -> Option<f64> {
        ratio(self.both as f64, (self.both + self.only_reference) as f64)
    }

    pub fn f1(self) -> Option<f64> {
        let either = (2 * self.both + self.only_labels + self.only_reference) as f64;
        ratio(2.0 * self.both as f64, either)
    }

    /// Cohen's kappa. It has no value where both sources give one and the same answer throughout.
    pub fn kappa(self) -> Option<f64> {
        let [a, b, c, d] = [self.both, self.only_labels, self.only_reference, self.neither]
            .map(|count| count as f64);
        ratio(2.0 * (a * d - b * c), (a + b) * (b + d) + (a + c) * (c + d))
    }
}

/// A reply that the rules cannot read counts as not found, so that they cannot gain by leaving hard ones out.
fn label(trial: &Scored, name: Criterion) -> Option<bool> {
    let truth = trial.truth(name)?;
    truth.decided().or((truth.doubt() == Some(Doubt::Reply)).then_some(false))
}

fn ratio(above: f64, below: f64) -> Option<f64> {
    (below > 0.0).then(|| above / below)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kappa_discounts_chance() {
        // They agree on 70%, and would on 50% by chance.
        let confusion = Confusion { both: 20, only_labels: 5, only_reference: 10, neither: 15 };
        assert_eq!(
            [confusion.kappa(), confusion.precision(), confusion.recall()],
            [Some(0.4), Some(0.8), Some(2.0 / 3.0)]
        );
        assert_eq!(Confusion { neither: 9, ..Confusion::default() }.kappa(), None);
    }
}
