//! What a case's SQL may do, and for how long.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rusqlite::Connection;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;

use crate::{Error, ErrorKind};

pub(crate) const MAX_RESULT_BYTES: usize = 16 << 20;
/// Counted in instructions, so that every machine stops at the same place.
const MAX_INSTRUCTIONS: u32 = 20_000_000;
const INSTRUCTIONS_PER_TICK: u32 = 200;
/// Catches few but slow instructions, such as copying a huge string in a loop.
const MAX_TIME: Duration = Duration::from_secs(10);
/// 128 MiB for a database, and 2 GiB for all in the process, sorting included.
const LIMITS: &str = "PRAGMA temp_store = memory; PRAGMA max_page_count = 32768; PRAGMA hard_heap_limit = 2147483648";
const HARMLESS_PRAGMAS: [&str; 7] = [
    "foreign_keys",
    "foreign_key_list",
    "index_info",
    "index_list",
    "table_info",
    "table_xinfo",
    "user_version",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Builds a world. It may use transactions, as a dump does.
    Setup,
    Write,
    Read,
}

#[derive(Clone)]
pub(crate) struct Sandbox(Arc<Mutex<Option<Visit>>>);

/// The case's SQL that is running now. Ours, which runs between visits, is not restricted.
struct Visit {
    access: Access,
    started: Instant,
    instructions: u32,
}

pub(crate) struct Guard<'a>(&'a Sandbox);

impl Sandbox {
    pub fn install(connection: &mut Connection) -> rusqlite::Result<Self> {
        connection.execute_batch(LIMITS)?;
        connection.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
        connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, MAX_RESULT_BYTES as i32)?;
        let sandbox = Self(Arc::default());

        let judge = sandbox.clone();
        connection.authorizer(Some(move |context: AuthContext<'_>| match &*judge.visit() {
            Some(visit) if !allowed(context.action, visit.access) => Authorization::Deny,
            _ => Authorization::Allow,
        }))?;

        let meter = sandbox.clone();
        let must_stop = move || {
            meter.visit().as_mut().is_some_and(|visit| {
                visit.instructions += INSTRUCTIONS_PER_TICK;
                visit.instructions > MAX_INSTRUCTIONS || visit.started.elapsed() > MAX_TIME
            })
        };
        connection.progress_handler(INSTRUCTIONS_PER_TICK as i32, Some(must_stop))?;
        Ok(sandbox)
    }

    pub fn enter(&self, access: Access) -> Guard<'_> {
        *self.visit() = Some(Visit { access, started: Instant::now(), instructions: 0 });
        Guard(self)
    }

    fn visit(&self) -> MutexGuard<'_, Option<Visit>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Guard<'_> {
    /// Names the limit behind SQLite's bare "interrupted".
    pub fn explain(&self, error: Error) -> Error {
        match &*self.0.visit() {
            Some(visit) if visit.instructions > MAX_INSTRUCTIONS => Error::new(
                ErrorKind::Runaway,
                format!("it was stopped after {MAX_INSTRUCTIONS} instructions"),
            ),
            Some(visit) if visit.started.elapsed() > MAX_TIME => Error::new(
                ErrorKind::Machine,
                format!("it was stopped after {} seconds", MAX_TIME.as_secs()),
            ),
            _ => error,
        }
    }
}

impl Drop for Guard<'_> {
    fn drop(&mut self) {
        *self.0.visit() = None;
    }
}

fn allowed(action: AuthAction, access: Access) -> bool {
    match action {
        // `VACUUM INTO` asks to attach, too.
        AuthAction::Attach { .. } | AuthAction::Detach { .. } | AuthAction::Unknown { .. } => false,
        AuthAction::CreateVtable { .. } => false,
        AuthAction::Function { function_name } => {
            !function_name.eq_ignore_ascii_case("load_extension")
        }
        AuthAction::Pragma { pragma_name, .. } => {
            HARMLESS_PRAGMAS.iter().any(|harmless| harmless.eq_ignore_ascii_case(pragma_name))
                // SQLite runs this itself when a column with a constraint is added.
                || pragma_name == "quick_check"
        }
        AuthAction::Transaction { .. } | AuthAction::Savepoint { .. } => access == Access::Setup,
        _ => true,
    }
}
