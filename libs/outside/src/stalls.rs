//! Notices that this process did not run for a while, as after Ctrl-Z, a paused container or a laptop's sleep.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};
use std::{io, thread};

const TICK: Duration = Duration::from_millis(100);
const STALL: Duration = Duration::from_secs(1);

/// When the process last ran, and its stalls until then. The monotonic clock stops while the machine sleeps.
static SEEN: Mutex<Option<(Instant, SystemTime, u64)>> = Mutex::new(None);

/// A number that rises with each stall after the first call.
pub(crate) fn count() -> io::Result<u64> {
    let mut seen = SEEN.lock().unwrap_or_else(PoisonError::into_inner);
    let stalls = match *seen {
        Some((steady, wall, stalls)) => {
            let gap = steady.elapsed().max(wall.elapsed().unwrap_or_default());
            stalls + u64::from(gap > TICK + STALL)
        }
        // On a thread of its own, so that a busy runtime is not taken for a stall.
        None => {
            thread::Builder::new().name("stalls".into()).spawn(|| {
                while count().is_ok() {
                    thread::sleep(TICK);
                }
            })?;
            0
        }
    };
    *seen = Some((Instant::now(), SystemTime::now(), stalls));
    Ok(stalls)
}
