//! This process's running totals.

use std::sync::{Arc, Mutex, PoisonError};

use aftermath_proto::Account;

#[derive(Clone)]
pub(crate) struct Meter(Arc<Mutex<Account>>);

impl Meter {
    pub fn new() -> Self {
        let id = uuid::Uuid::new_v4().simple().to_string();
        Self(Arc::new(Mutex::new(Account { id, ..Account::default() })))
    }

    pub fn add(&self, change: impl FnOnce(&mut Account)) {
        change(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner));
    }

    /// Counts a request as sent, so that its `estimate` is charged if this process dies.
    pub fn open(&self, estimate: u64) -> OpenRequest<'_> {
        self.add(|account| {
            account.requests_sent += u64::from(estimate > 0);
            account.sent_nano_usd = account.sent_nano_usd.saturating_add(estimate);
        });
        OpenRequest { meter: self, estimate, assumed: None }
    }

    pub fn read(&self) -> Account {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

/// Dropping it ends the request.
pub(crate) struct OpenRequest<'a> {
    meter: &'a Meter,
    estimate: u64,
    /// If this is set then, the request's cost is unknown, and this is charged.
    pub assumed: Option<u64>,
}

impl Drop for OpenRequest<'_> {
    fn drop(&mut self) {
        self.meter.add(|account| {
            account.requests_ended += u64::from(self.estimate > 0);
            account.ended_nano_usd = account.ended_nano_usd.saturating_add(self.estimate);
            account.calls_of_unknown_cost += u64::from(self.assumed.is_some());
            account.assumed_nano_usd =
                account.assumed_nano_usd.saturating_add(self.assumed.unwrap_or(0));
        });
    }
}
