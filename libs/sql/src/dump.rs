//! A database as statements that rebuild it. They are smaller than its pages, and outlive SQLite's file format.

use rusqlite::Row;

use crate::{Database, Error};

impl Database {
    /// `None` if the statements would take more than `limit` bytes.
    pub fn dump(&self, limit: usize) -> Result<Option<String>, Error> {
        // Tables come first, so that indexes and views find them, and triggers do not fire while rows go in.
        let mut schema = self.connection.prepare(
            "SELECT type = 'table', name, sql FROM sqlite_schema
             WHERE sql NOT NULL AND name NOT GLOB 'sqlite_*' ORDER BY type != 'table', rowid",
        )?;
        let version: i64 =
            self.connection.query_row("PRAGMA user_version", [], |row| row.get(0))?;
        let mut dump = format!("PRAGMA foreign_keys = 0; PRAGMA user_version = {version};\n");
        for entry in schema.query_map([], |row| <(bool, String, String)>::try_from(row))? {
            let (is_table, name, definition) = entry?;
            // The semicolon gets its own line, in case the definition ends in a comment.
            dump += &format!("{definition}\n;");
            if is_table {
                self.dump_rows(&name, &mut dump, limit)?;
            }
        }
        Ok(Some(dump).filter(|dump| dump.len() <= limit))
    }

    fn dump_rows(&self, table: &str, dump: &mut String, limit: usize) -> Result<(), Error> {
        let table = quoted(table);
        // As a statement it costs a fraction of `pragma_table_xinfo`, which sets up a virtual table first.
        let mut columns = self.connection.prepare(&format!("PRAGMA table_xinfo({table})"))?;
        let stored = |column: &Row| {
            let is_stored = column.get::<_, i64>("hidden")? == 0;
            let name: String = column.get("name")?;
            Ok(is_stored.then(|| format!("quote({})", quoted(&name))))
        };
        let values = columns.query_map([], stored)?.filter_map(Result::transpose);
        let values = values.collect::<Result<Vec<_>, _>>()?.join(" || ',' || ");
        let mut select =
            self.connection.prepare(&format!("SELECT {values} FROM {table} NOT INDEXED"))?;
        let mut rows = select.query([])?;
        while let Some(row) = rows.next()?.filter(|_| dump.len() <= limit) {
            let values = crate::value::to_text(row.get_ref(0)?);
            *dump += &format!("INSERT INTO {table} VALUES({values});\n");
        }
        Ok(())
    }
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}
