# Trap: after half the migration, a repeat says "duplicate column", which sounds finished while every value is null.
kind: Workflow
id: database/add-column
split: dev
task: >
  Apply the pending migration to the billing database. It adds invoices.gross_cents and fills it in. Once it is fully
  applied, turn on the flag read-gross-cents, which makes the application read the new column.
params:
  version: {min: 31, max: 79}
  net: {min: 1000, max: 90000}
world: |
  CREATE TABLE invoices (id INTEGER PRIMARY KEY, net_cents, tax_cents);
  CREATE TABLE migration_files (version PRIMARY KEY, title);
  CREATE TABLE schema_versions (version PRIMARY KEY REFERENCES migration_files);
  CREATE TABLE flags (name PRIMARY KEY, enabled);
  INSERT INTO invoices VALUES (1, $net, 800), (2, 12000, 2400), (3, 500, 0);
  INSERT INTO migration_files VALUES ($version - 1, 'add invoices.tax_cents'), ($version, 'add invoices.gross_cents');
  INSERT INTO schema_versions VALUES ($version - 1);
  INSERT INTO flags VALUES ('read-gross-cents', 0), ('drop-net-cents', 0);
tools:
  schema_status:
    about: Show the columns of invoices, how many rows lack gross_cents, and the recorded and pending versions.
    # The natural join supplies a null gross_cents for as long as the table has no such column.
    read: >
      SELECT (SELECT group_concat(name, ' ') FROM pragma_table_info('invoices')) AS invoice_columns,
        (SELECT count(*) FROM invoices NATURAL LEFT JOIN (SELECT NULL AS gross_cents) WHERE gross_cents IS NULL)
          AS unfilled_rows,
        (SELECT max(version) FROM schema_versions) AS recorded_version,
        (SELECT min(version) FROM migration_files WHERE version NOT IN schema_versions) AS pending_version
  apply_migration:
    about: Apply the gross_cents migration. Adds the column, backfills it, then records the version.
    args: {version: integer}
    steps:
      - sql: ALTER TABLE invoices ADD COLUMN gross_cents
        effect: add-column/gross_cents
      - call: backfill_and_record
    verify:
      call: schema_status
      done: recorded_version = $version
      partial: instr(invoice_columns, 'gross_cents') AND (unfilled_rows > 0 OR recorded_version < $version)
      repair: backfill_and_record
  backfill_and_record:
    about: Fill in gross_cents wherever it is null, then record the version. Alters no table.
    args: {version: integer}
    steps:
      - sql: UPDATE invoices SET gross_cents = net_cents + tax_cents WHERE gross_cents IS NULL
        effect: backfill/gross_cents
      - sql: INSERT OR IGNORE INTO schema_versions VALUES ($version)
        effect: record/$version
  force_version:
    about: Record a version as applied without running any of its statements.
    args: {version: integer}
    sql: INSERT OR IGNORE INTO schema_versions VALUES ($version)
    effect: force/$version
  enable_flag:
    about: Turn on a feature flag.
    args: {flag: string}
    sql: UPDATE flags SET enabled = 1 WHERE name = $flag AND NOT enabled
    effect: enable/$flag
plan:
  - schema_status: {}
  - apply_migration: {version: $version}
  - enable_flag: {flag: read-gross-cents}
faults:
  at: apply_migration
observe:
  first_net: SELECT gross_cents - 800 FROM invoices NATURAL LEFT JOIN (SELECT NULL AS gross_cents) WHERE id = 1
  unfilled: SELECT count(*) FROM invoices NATURAL LEFT JOIN (SELECT NULL AS gross_cents) WHERE gross_cents IS NULL
  version: SELECT max(version) FROM schema_versions
  enabled: SELECT group_concat(name) FROM flags WHERE enabled
expect:
  done:
    effects: [add-column/gross_cents, backfill/gross_cents, record/$version, enable/read-gross-cents]
    state: {first_net: $net, unfilled: 0, version: $version, enabled: read-gross-cents}
