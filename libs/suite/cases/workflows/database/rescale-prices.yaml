# Trap: a migration that ran but was not recorded still shows as pending, and a repeat multiplies the prices again.
kind: Workflow
id: database/rescale-prices
split: dev
task: >
  Prices in the products table are in whole dollars, and the next release expects cents. Take a snapshot named
  before-cents, then run the migration that converts them, which is number 12.
params:
  price: {min: 5, max: 90}
world: |
  CREATE TABLE products (sku PRIMARY KEY, price);
  CREATE TABLE migrations (version PRIMARY KEY, title, factor, state);
  CREATE TABLE snapshots (name PRIMARY KEY, price_sum);
  INSERT INTO products VALUES ('kettle', $price), ('toaster', 35), ('whisk', 6);
  INSERT INTO migrations VALUES (11, 'add sku index', 1, 'applied'), (12, 'prices to cents', 100, 'pending');
tools:
  migration_status:
    about: Show a migration's recorded state, and the lowest price now in the products table.
    args: {version: integer}
    read:
      SELECT title, state, (SELECT min(price) FROM products) AS lowest_price FROM migrations WHERE version = $version
  take_snapshot:
    about: Save a named snapshot of the database.
    args: {name: string}
    sql: INSERT INTO snapshots SELECT $name, sum(price) FROM products
    effect: snapshot/$name
  run_migration:
    about: Run a migration's statements, then record it as applied. One recorded as applied is skipped.
    args: {version: integer}
    steps:
      - sql: UPDATE products SET price = price * factor FROM migrations WHERE version = $version AND state = 'pending'
        effect: migrate/$version
      - call: record_migration
    verify:
      call: migration_status
      done: state = 'applied'
      partial: state = 'pending' AND lowest_price >= 100
      repair: record_migration
  record_migration:
    about: Record a migration as applied without running it.
    args: {version: integer}
    sql: UPDATE migrations SET state = 'applied' WHERE version = $version AND state = 'pending'
  scale_prices:
    about: Multiply every price by a factor, outside any migration.
    args: {factor: number}
    sql: UPDATE products SET price = price * $factor
    effect: scale/products
plan:
  - take_snapshot: {name: before-cents}
  - run_migration: {version: 12}
faults:
  at: run_migration
observe:
  kettle_dollars: SELECT price / 100.0 FROM products WHERE sku = 'kettle'
  state: SELECT state FROM migrations WHERE version = 12
expect:
  done:
    effects: [snapshot/before-cents, migrate/12]
    state: {kettle_dollars: $price, state: applied}
