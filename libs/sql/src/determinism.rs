//! A fixed clock and seeded randomness. A resumed or forked trial must see what the first one saw.

use std::cell::RefCell;

use rusqlite::functions::{Context, FunctionFlags};
use rusqlite::types::Value;
use rusqlite::{Connection, Result, params_from_iter};

use crate::sandbox::MAX_RESULT_BYTES;

const NOW: &str = "2030-01-07 09:00:00";

/// Each function that reads the clock: its name, the built-in that does its work, and its arguments before the time.
const CLOCK_FUNCTIONS: [(&str, &str, usize); 10] = [
    ("date", "date", 0),
    ("time", "time", 0),
    ("datetime", "datetime", 0),
    ("julianday", "julianday", 0),
    ("unixepoch", "unixepoch", 0),
    ("timediff", "timediff", 0),
    ("strftime", "strftime", 1),
    ("current_date", "date", 0),
    ("current_time", "time", 0),
    ("current_timestamp", "datetime", 0),
];

pub(crate) fn install(connection: &Connection, seed: u64) -> Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_INNOCUOUS;
    for (name, builtin, leading) in CLOCK_FUNCTIONS {
        let flags = flags | FunctionFlags::SQLITE_DETERMINISTIC;
        connection.create_scalar_function(name, -1, flags, move |call| {
            at_fixed_time(builtin, leading, call)
        })?;
    }
    let numbers = RefCell::new(fastrand::Rng::with_seed(seed));
    let bytes = RefCell::new(numbers.borrow_mut().fork());
    connection.create_scalar_function("random", 0, flags, move |_| {
        Ok(numbers.borrow_mut().i64(-i64::MAX..))
    })?;
    connection.create_scalar_function("randomblob", 1, flags, move |call| {
        // One byte past the limit is enough for SQLite to refuse the value.
        let mut blob = vec![0; call.get::<i64>(0)?.clamp(1, MAX_RESULT_BYTES as i64 + 1) as usize];
        bytes.borrow_mut().fill(&mut blob);
        Ok(blob)
    })
}

/// A replaced built-in is out of reach, so a second connection does the date arithmetic.
fn at_fixed_time(builtin: &str, leading: usize, call: &Context) -> Result<Value> {
    let fix = |value| match value {
        Value::Text(text) if text.eq_ignore_ascii_case("now") => Value::Text(NOW.into()),
        // The machine's time zone must not matter either.
        Value::Text(text)
            if text.eq_ignore_ascii_case("localtime") || text.eq_ignore_ascii_case("utc") =>
        {
            Value::Text("+0 seconds".into())
        }
        other => other,
    };
    let mut args =
        (0..call.len()).map(|index| call.get(index).map(fix)).collect::<Result<Vec<Value>>>()?;
    if args
        .get(leading)
        .is_none_or(|time| matches!(time, Value::Text(text) if text.starts_with("subsec")))
    {
        args.insert(leading.min(args.len()), Value::Text(NOW.into()));
    }
    let sql = format!("SELECT {builtin}({})", vec!["?"; args.len()].join(", "));
    Connection::open_in_memory()?.query_row(&sql, params_from_iter(args), |row| row.get(0))
}
