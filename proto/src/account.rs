//! Adds up what workers report to have spent.

use std::collections::BTreeMap;

use crate::Account;

/// The latest known totals of every worker process of a run.
#[derive(Clone, Debug, Default)]
pub struct Ledger {
    accounts: BTreeMap<String, Account>,
    total: Account,
}

impl Ledger {
    /// Takes in a report, which may be old or repeated. Returns whether it told anything new.
    pub fn merge(&mut self, report: &Account) -> bool {
        let known = self.accounts.entry(report.id.clone()).or_default();
        known.id.clone_from(&report.id);
        let reported = report.clone().counters().map(|counter| *counter);
        let totals = self.total.counters();
        let mut grew = false;
        for ((known, total), reported) in known.counters().into_iter().zip(totals).zip(reported) {
            if reported > *known {
                *total = total.saturating_add(reported - *known);
                *known = reported;
                grew = true;
            }
        }
        grew
    }

    pub fn total(&self) -> &Account {
        &self.total
    }

    /// What these runs have spent, taking every request that is still open as abandoned.
    pub fn final_total<'a>(ledgers: impl Iterator<Item = &'a Self>) -> Account {
        let mut all = Self::default();
        ledgers.flat_map(Self::accounts).for_each(|account| _ = all.merge(&account.abandoned()));
        all.total
    }

    pub fn get(&self, id: &str) -> Option<&Account> {
        self.accounts.get(id)
    }

    pub fn accounts(&self) -> impl Iterator<Item = &Account> {
        self.accounts.values()
    }
}

impl Account {
    /// What counts against a budget.
    pub fn charged_nano_usd(&self) -> u64 {
        self.nano_usd.saturating_add(self.assumed_nano_usd)
    }

    /// `None` if calls were made and there is nothing to estimate their cost from.
    pub fn total_nano_usd(&self) -> Option<u64> {
        Some(self.charged_nano_usd()).filter(|total| *total > 0 || self.calls_of_unknown_cost == 0)
    }

    pub fn has_open_requests(&self) -> bool {
        self.requests_sent > self.requests_ended
    }

    /// The totals of a process that is gone: the server may have billed the requests that it left open.
    pub fn abandoned(&self) -> Self {
        let open = self.requests_sent.saturating_sub(self.requests_ended);
        let estimate = self.sent_nano_usd.saturating_sub(self.ended_nano_usd);
        Self {
            calls_of_unknown_cost: self.calls_of_unknown_cost.saturating_add(open),
            assumed_nano_usd: self.assumed_nano_usd.saturating_add(estimate),
            requests_ended: self.requests_sent,
            ended_nano_usd: self.sent_nano_usd,
            ..self.clone()
        }
    }

    fn counters(&mut self) -> [&mut u64; 13] {
        [
            &mut self.calls,
            &mut self.input_tokens,
            &mut self.output_tokens,
            &mut self.nano_usd,
            &mut self.calls_of_unknown_cost,
            &mut self.assumed_nano_usd,
            &mut self.failed_requests,
            &mut self.traces_sent,
            &mut self.traces_missed,
            &mut self.requests_sent,
            &mut self.requests_ended,
            &mut self.sent_nano_usd,
            &mut self.ended_nano_usd,
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn late_and_repeated_reports_count_once() {
        let report = |id: &str, calls| Account { id: id.into(), calls, ..Account::default() };
        let mut ledger = Ledger::default();
        let reports = [report("a", 5), report("a", 3), report("b", 2), report("a", 5)];
        assert_eq!(reports.map(|report| ledger.merge(&report)), [true, false, true, false]);
        assert_eq!(ledger.total().calls, 7);
    }
}
