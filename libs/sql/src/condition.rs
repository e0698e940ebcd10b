//! Evaluates a read-back's condition over one row, in a database that holds nothing else.

use serde_json::Value;

use crate::{Access, Bindings, Database, Error, Row};

/// Whether `condition` is true of `row`. NULL is not true.
pub fn holds(condition: &str, row: &Row, args: &Bindings) -> Result<bool, Error> {
    let mut bindings = args.clone();
    let mut columns = vec!["NULL".to_owned()];
    for (index, (name, value)) in row.iter().enumerate() {
        // No argument's name starts with a digit.
        bindings.insert(format!("{index}_column"), value.clone());
        columns.push(format!("${index}_column AS \"{}\"", name.replace('"', "\"\"")));
    }
    let sql = format!("SELECT 1 FROM (SELECT {}) WHERE (\n{condition}\n)", columns.join(", "));
    Ok(!Database::open(0)?.run(&sql, &bindings, Access::Read)?.rows.is_empty())
}

/// Finds a syntax error, or a name that is neither a column nor an argument.
pub fn check_condition(condition: &str, columns: &[String], args: &Bindings) -> Result<(), Error> {
    let row = columns.iter().map(|name| (name.clone(), Value::Null)).collect();
    holds(condition, &row, args).map(drop)
}
