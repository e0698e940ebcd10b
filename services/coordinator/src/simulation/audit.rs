//! The model server's view of what was requested, and which losses the faults excuse. It never asks a coordinator.

use std::collections::{BTreeMap, BTreeSet};

use aftermath_checker::{Evidence, Spending};
use aftermath_proto::{Id, Ledger};

use super::sweep::{BUDGET, CALLS_PER_GROUP, CONCURRENCY};

#[derive(Default)]
pub struct Audit {
    /// By group, the requests that were answered or are in flight.
    pub requested: BTreeMap<Id, u64>,
    pub lost_in_flight: BTreeMap<Id, u64>,
    /// First checks that were in flight when their worker ended.
    pub lost_probes: u64,
    /// Groups that a worker held when it lost its disk, or lost touch with the one coordinator in charge.
    pub forfeited: BTreeSet<Id>,
    pub acknowledged: BTreeSet<Id>,
    /// Accounts that came with a join or an upload that was then acknowledged. Every later coordinator must know them.
    pub saved: Ledger,
    pub paid: u64,
    pub paid_under_budget: u64,
    pub permits_in_transit: u64,
    pub coordinators: u64,
    /// Calls in flight when their stream of permits broke, or their group's lease was lost.
    pub hung_up_on: u64,
    /// By the last grant under the budget, the calls that can have been in flight when a stream, lease or coordinator was lost.
    cut_off: u64,
    /// The most calls, at any grant under the budget, of which the coordinator had not been told.
    most_unheard: u64,
}

impl Audit {
    pub fn forfeit(&mut self, groups: impl IntoIterator<Item = Id>) {
        self.forfeited.extend(groups.into_iter().filter(|id| !self.acknowledged.contains(id)));
    }

    /// `heard` is what the granting coordinator has been told, if it has a budget.
    pub fn granted(&mut self, heard: Option<&Ledger>) {
        self.permits_in_transit += 1;
        if let Some(heard) = heard {
            let unheard = self.paid + self.permits_in_transit - heard.total().calls;
            self.cut_off = self.hung_up_on + (self.coordinators - 1) * CONCURRENCY;
            self.most_unheard = self.most_unheard.max(unheard);
        }
    }

    pub fn evidence(&self) -> Evidence {
        let repeats = |id: &Id| {
            let [requested, lost] =
                [&self.requested, &self.lost_in_flight].map(|calls| *calls.get(id).unwrap_or(&0));
            requested.saturating_sub(lost + u64::from(CALLS_PER_GROUP))
        };
        let lost_in_flight = self.lost_in_flight.values().sum::<u64>() + self.lost_probes;
        let unheard = self.most_unheard.saturating_sub(CONCURRENCY + lost_in_flight);
        Evidence {
            calls: self.requested.values().sum::<u64>() + self.lost_probes,
            lost_in_flight,
            lost_unacknowledged: self.forfeited.iter().map(repeats).sum(),
            spending: (self.paid_under_budget > 0).then_some(Spending {
                budget: BUDGET,
                paid: self.paid_under_budget,
                concurrency: CONCURRENCY,
                cut_off: unheard.min(self.cut_off),
            }),
        }
    }
}
