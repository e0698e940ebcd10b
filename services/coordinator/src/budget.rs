//! What the farm has spent, and how much of that the archive knows. It does no I/O.

use std::collections::BTreeSet;

use aftermath_proto::{Account, Ledger};

/// Spending may run ahead of the archive by the budget divided by this. A crash can hide no more than that, and the
/// calls then in flight.
const LEADS_IN_BUDGET: u64 = 1_000;

pub(crate) struct Budget {
    ledger: Ledger,
    limit: Option<u64>,
    /// Accounts that have grown since they were last taken to be saved.
    unsaved: BTreeSet<String>,
    saved_nano_usd: u64,
    /// What had been charged when accounts were last taken. `None` once another save has been asked for.
    taken_nano_usd: Option<u64>,
}

/// Accounts on their way into a commit.
pub(crate) struct Unsaved {
    pub accounts: Vec<Account>,
    nano_usd: u64,
}

impl Budget {
    /// `ledger` is the archive's.
    pub fn new(ledger: Ledger, limit: Option<u64>) -> Self {
        let saved_nano_usd = ledger.total().charged_nano_usd();
        let taken_nano_usd = Some(saved_nano_usd);
        Self { ledger, limit, unsaved: BTreeSet::new(), saved_nano_usd, taken_nano_usd }
    }

    pub fn total(&self) -> &Account {
        self.ledger.total()
    }

    pub fn accounts(&self) -> impl Iterator<Item = &Account> {
        self.ledger.accounts()
    }

    /// Returns whether to ask for a save. That is at half the lead, so that permits seldom wait for one.
    pub fn report(&mut self, account: &Account) -> bool {
        if self.ledger.merge(account) {
            self.unsaved.insert(account.id.clone());
        }
        let (charged, lead) = (self.charged(), self.lead());
        self.taken_nano_usd.take_if(|taken| charged - *taken > lead / 2).is_some()
    }

    pub fn is_spent(&self) -> bool {
        self.limit.is_some_and(|budget| self.charged() >= budget)
    }

    /// No permit is granted while this holds.
    pub fn must_save(&self) -> bool {
        self.charged() - self.saved_nano_usd > self.lead()
    }

    pub fn take_unsaved(&mut self) -> Unsaved {
        let ids = std::mem::take(&mut self.unsaved);
        let accounts = ids.iter().filter_map(|id| self.ledger.get(id).cloned()).collect();
        self.taken_nano_usd = Some(self.charged());
        Unsaved { accounts, nano_usd: self.charged() }
    }

    pub fn note_saved(&mut self, saved: &Unsaved) {
        self.saved_nano_usd = saved.nano_usd;
    }

    fn charged(&self) -> u64 {
        self.total().charged_nano_usd()
    }

    fn lead(&self) -> u64 {
        self.limit.map_or(u64::MAX, |budget| budget / LEADS_IN_BUDGET)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spent(nano_usd: u64) -> Account {
        Account { id: "worker".into(), nano_usd, ..Account::default() }
    }

    #[test]
    fn spending_waits_for_the_archive_only_past_a_thousandth_of_the_budget() {
        let mut budget = Budget::new(Ledger::default(), Some(100_000));
        assert_eq!([50, 51, 100].map(|usd| budget.report(&spent(usd))), [false, true, false]);
        assert!(!budget.must_save());
        let first = budget.take_unsaved();
        assert!(budget.report(&spent(201)) && budget.must_save());
        budget.note_saved(&first);
        assert!(budget.must_save());
        let second = budget.take_unsaved();
        budget.note_saved(&second);
        assert_eq!((budget.must_save(), second.accounts), (false, vec![spent(201)]));
    }

    #[test]
    fn without_a_budget_nothing_waits() {
        let mut budget = Budget::new(Ledger::default(), None);
        assert!(!budget.report(&spent(1 << 60)) && !budget.must_save() && !budget.is_spent());
    }
}
