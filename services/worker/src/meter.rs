//! This process's running totals.

use std::sync::{Arc, Mutex, PoisonError};

use aftermath_proto::Account;

#[derive(Clone)]
pub(crate) struct Meter(Arc<Mutex<Account>>);

impl Meter {
    pub fn new() -> Self {
        Self(Arc::new(Mutex::new(Account {
            id: uuid::Uuid::new_v4().simple().to_string(),
            ..Account::default()
        })))
    }

    pub fn add(&self, change: impl FnOnce(&mut Account)) {
        change(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner));
    }

    pub fn read(&self) -> Account {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}
