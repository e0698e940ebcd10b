//! Aftermath's worker: runs leased trials over a journal.
