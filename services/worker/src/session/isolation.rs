//! Lets a group that is suspected of killing workers run alone in the process, which may hold several workers.

use tokio::sync::{Semaphore, SemaphorePermit};

const PLACES: u32 = 1 << 24;
/// It is fair, so a suspect is not kept waiting by groups that come after it.
static SEMAPHORE: Semaphore = Semaphore::const_new(PLACES as usize);

/// The group may run for as long as it keeps the result.
pub(super) async fn enter(alone: bool) -> Option<SemaphorePermit<'static>> {
    SEMAPHORE.acquire_many(if alone { PLACES } else { 1 }).await.ok()
}
