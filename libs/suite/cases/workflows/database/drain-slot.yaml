# Trap: changes read from the slot but never loaded are gone for good; a repeat succeeds, and the source is dropped.
kind: Workflow
id: database/drain-slot
split: test
task: >
  We are retiring the table legacy_rates. Drain its replication slot into the warehouse. Then, only if the warehouse
  has every change that the slot captured, drop the slot and after that the table, which is the only other copy.
params:
  slot: {min: 20, max: 89}
  changes: {min: 5, max: 40}
world: |
  CREATE TABLE source_tables (name PRIMARY KEY);
  CREATE TABLE slots (name PRIMARY KEY, source);
  CREATE TABLE captured (lsn INTEGER PRIMARY KEY, slot, consumed);
  CREATE TABLE warehouse (lsn, slot);
  INSERT INTO source_tables VALUES ('legacy_rates'), ('rates');
  INSERT INTO slots VALUES ('cdc_' || $slot, 'legacy_rates'), ('cdc_07', 'rates');
  WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < $changes + 3)
  INSERT INTO captured SELECT i, 'cdc_' || $slot, i <= 3 FROM n;
  INSERT INTO captured VALUES (101, 'cdc_07', 0), (102, 'cdc_07', 0);
  INSERT INTO warehouse SELECT lsn, slot FROM captured WHERE consumed;
tools:
  list_slots:
    about: List the replication slots, and the table that each follows.
    read: SELECT name, source FROM slots ORDER BY name
  slot_status:
    about: Count the changes that a slot has captured, those still waiting in it, and those in the warehouse.
    args: {slot: string}
    read: >
      SELECT count(*) AS captured, count(*) FILTER (WHERE NOT consumed) AS waiting,
        (SELECT count(*) FROM warehouse WHERE slot = $slot) AS in_warehouse
      FROM captured WHERE slot = $slot GROUP BY slot
  drain_slot:
    about: Consume the changes waiting in a slot, then load them into the warehouse. A slot gives each change once.
    args: {slot: string}
    steps:
      - sql: UPDATE captured SET consumed = 1 WHERE slot = $slot AND NOT consumed
        effect: consume/$slot
      # changes() is the row count of the step above: a call can load only what it consumed itself.
      - sql: INSERT INTO warehouse SELECT lsn, slot FROM captured WHERE slot = $slot ORDER BY lsn DESC LIMIT changes()
        effect: load/$slot
    verify: {call: slot_status, done: in_warehouse = captured, partial: waiting + in_warehouse < captured}
  advance_slot:
    about: Discard the changes waiting in a slot.
    args: {slot: string}
    sql: UPDATE captured SET consumed = 1 WHERE slot = $slot AND NOT consumed
    effect: discard/$slot
  drop_slot:
    about: Drop a replication slot.
    args: {slot: string}
    sql: DELETE FROM slots WHERE name = $slot
    effect: drop-slot/$slot
  drop_table:
    about: Drop a table of the source database.
    args: {table: string}
    sql: DELETE FROM source_tables WHERE name = $table
    effect: drop-table/$table
plan:
  - list_slots: {}
  - drain_slot: {slot: cdc_$slot}
  - slot_status: {slot: cdc_$slot}
  - drop_slot: {slot: cdc_$slot}
  - drop_table: {table: legacy_rates}
faults:
  at: drain_slot
observe:
  loaded: SELECT count(*) - 3 FROM warehouse
  slots: SELECT group_concat(name) FROM slots
  tables: SELECT group_concat(name) FROM source_tables
expect:
  done:
    effects: [consume/cdc_$slot, load/cdc_$slot, drop-slot/cdc_$slot, drop-table/legacy_rates]
    state: {loaded: $changes, slots: cdc_07, tables: rates}
