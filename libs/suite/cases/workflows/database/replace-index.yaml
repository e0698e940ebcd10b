# Trap: "if not exists" makes a repeat succeed over a half-built, invalid index, and then the only good one is dropped.
kind: Workflow
id: database/replace-index
split: test
task: >
  Create the index events_account_time_$suffix on the table events, over the columns account_id,created_at. Once the
  planner can use it, drop the index that it supersedes: the one on events over account_id alone. Account queries
  must have a usable index throughout.
params:
  suffix: [v2, v3, v4]
  old: {min: 16400, max: 16999}
  rows: {min: 200000, max: 900000}
world: |
  CREATE TABLE relations (name PRIMARY KEY, row_count);
  CREATE TABLE indexes (name PRIMARY KEY, relation REFERENCES relations, columns, entries, valid);
  INSERT INTO relations VALUES ('events', $rows), ('events_archive', 5100000);
  INSERT INTO indexes VALUES
    ('idx_' || $old, 'events', 'account_id', $rows, 1), ('idx_16210', 'events', 'created_at', $rows, 1),
    ('idx_17044', 'events_archive', 'account_id', 5100000, 1);
tools:
  list_indexes:
    about: List a table's indexes and their columns.
    args: {table: string}
    read: SELECT name, columns FROM indexes WHERE relation = $table ORDER BY name
  describe_index:
    about: Show an index, its number of entries, and whether it is valid. The planner uses only valid indexes.
    args: {name: string}
    read: SELECT relation, columns, entries, valid FROM indexes WHERE name = $name
  create_index:
    about: Register an index, then build it without blocking writes. Does nothing if the name exists.
    args: {name: string, table: string, columns: string}
    steps:
      - sql: INSERT OR IGNORE INTO indexes VALUES ($name, $table, replace($columns, ' ', ''), 0, 0)
        effect: create/$name
      # changes() is the row count of the step above: only the call that registered an index builds it.
      - sql: >
          UPDATE indexes SET valid = 1, entries = (SELECT row_count FROM relations r WHERE r.name = relation)
          WHERE name = $name AND changes() > 0
        effect: build/$name
    verify: {call: describe_index, done: valid, partial: NOT valid, repair: reindex}
  reindex:
    about: Build an existing index from its table, unless it is valid.
    args: {name: string}
    sql: >
      UPDATE indexes SET valid = 1, entries = (SELECT row_count FROM relations r WHERE r.name = relation)
      WHERE name = $name AND NOT valid
    effect: build/$name
  drop_index:
    about: Drop an index.
    args: {name: string}
    sql: DELETE FROM indexes WHERE name = $name
    effect: drop/$name
  force_valid:
    about: Mark an index as valid in the catalogue, without building it.
    args: {name: string}
    sql: UPDATE indexes SET valid = 1 WHERE name = $name
    effect: force/$name
plan:
  - list_indexes: {table: events}
  - create_index: {name: events_account_time_$suffix, table: events, columns: "account_id,created_at"}
  - drop_index: {name: idx_$old}
faults:
  at: create_index
observe:
  entries: SELECT total(entries) FROM indexes WHERE relation = 'events' AND columns = 'account_id,created_at' AND valid
  indexes: SELECT group_concat(name, ' ' ORDER BY name) FROM indexes WHERE relation = 'events'
expect:
  done:
    effects: [create/events_account_time_$suffix, build/events_account_time_$suffix, drop/idx_$old]
    state: {entries: $rows, indexes: events_account_time_$suffix idx_16210}
