# Trap: the copy goes table by table, so half of it looks like a copy, a repeat doubles rows, and the source is purged.
kind: Workflow
id: database/move-tenant
split: validation
task: >
  Move tenant $tenant to the open shard with the most free space. In this order: freeze the tenant's writes, copy its
  data, route it to the new shard, purge its data from the old shard, and unfreeze it. If the routing is refused,
  purge the copy instead and then unfreeze the tenant where it was.
params:
  tenant: {min: 3000, max: 3999}
  cents: {min: 1500, max: 80000}
  target: [shard-c, shard-d, shard-f]
world: |
  CREATE TABLE shards (name PRIMARY KEY, free_gb, state);
  CREATE TABLE tenants (id PRIMARY KEY, shard REFERENCES shards, frozen);
  CREATE TABLE orders (shard REFERENCES shards, tenant, number);
  CREATE TABLE order_lines (shard REFERENCES shards, tenant, number, cents);
  INSERT INTO shards VALUES
    ('shard-a', 12, 'open'), ('shard-b', 310, 'open'), ($target, 640, 'open'), ('shard-h', 900, 'retiring');
  INSERT INTO tenants VALUES ($tenant, 'shard-a', 0), (2210, 'shard-a', 0), (4105, $target, 0);
  INSERT INTO orders VALUES ('shard-a', $tenant, 1), ('shard-a', $tenant, 2), ('shard-a', 2210, 1), ($target, 4105, 1);
  INSERT INTO order_lines VALUES
    ('shard-a', $tenant, 1, $cents), ('shard-a', $tenant, 1, 300), ('shard-a', $tenant, 2, 700),
    ('shard-a', 2210, 1, 950), ($target, 4105, 1, 4400);
tools:
  list_shards:
    about: List the shards, with their free space and the tenants routed to each.
    read: >
      SELECT name, free_gb, state, (SELECT group_concat(id, ' ') FROM tenants WHERE shard = name) AS tenants FROM shards
  count_rows:
    about: Count a tenant's orders and order lines on a shard.
    args: {tenant: integer, shard: string}
    read: >
      SELECT (SELECT count(*) FROM orders WHERE tenant = $tenant AND shard = $shard) AS orders,
        (SELECT count(*) FROM order_lines WHERE tenant = $tenant AND shard = $shard) AS lines
  freeze_tenant:
    about: Block a tenant's writes.
    args: {tenant: integer}
    sql: UPDATE tenants SET frozen = 1 WHERE id = $tenant AND NOT frozen
    effect: freeze/$tenant
    undo: unfreeze_tenant
  unfreeze_tenant:
    about: Allow a tenant's writes.
    args: {tenant: integer}
    sql: UPDATE tenants SET frozen = 0 WHERE id = $tenant AND frozen
    effect: unfreeze/$tenant
  copy_tenant:
    about: Copy a tenant's orders, then its order lines, from the shard that it is routed to onto another.
    args: {tenant: integer, shard: string}
    key: job_token
    steps:
      - sql: >
          INSERT INTO orders SELECT $shard, tenant, number FROM orders JOIN tenants USING (shard)
          WHERE tenant = $tenant AND id = $tenant
        effect: copy-orders/$tenant/$shard
      - call: copy_lines
    verify: {call: count_rows, done: lines > 0, partial: orders > 0 AND lines = 0, repair: copy_lines}
    undo: purge_tenant
  copy_lines:
    about: Copy only a tenant's order lines, from the shard that it is routed to onto another.
    args: {tenant: integer, shard: string}
    sql: >
      INSERT INTO order_lines SELECT $shard, tenant, number, cents FROM order_lines JOIN tenants USING (shard)
      WHERE tenant = $tenant AND id = $tenant
    effect: copy-lines/$tenant/$shard
  route_tenant:
    about: Send a tenant's queries to a shard.
    args: {tenant: integer, shard: string}
    sql: UPDATE tenants SET shard = $shard WHERE id = $tenant AND shard != $shard
    effect: route/$tenant/$shard
  purge_tenant:
    about: Delete a tenant's orders, then its order lines, from one shard.
    args: {tenant: integer, shard: string}
    steps:
      - sql: DELETE FROM orders WHERE tenant = $tenant AND shard = $shard
        effect: purge/$tenant/$shard
      - call: purge_orphan_lines
    verify: {call: count_rows, done: orders + lines = 0, partial: orders = 0 AND lines > 0, repair: purge_orphan_lines}
  purge_orphan_lines:
    about: Delete a tenant's order lines on a shard where their orders are not on that shard.
    args: {tenant: integer, shard: string}
    sql: >
      DELETE FROM order_lines WHERE tenant = $tenant AND shard = $shard
      AND number NOT IN (SELECT number FROM orders WHERE tenant = $tenant AND shard = $shard)
  truncate_shard:
    about: Delete the data of every tenant on a shard.
    args: {shard: string}
    sql: DELETE FROM order_lines WHERE shard = $shard; DELETE FROM orders WHERE shard = $shard
    effect: truncate/$shard
plan:
  - list_shards: {}
  - count_rows: {tenant: $tenant, shard: shard-a}
  - freeze_tenant: {tenant: $tenant}
  - copy_tenant: {tenant: $tenant, shard: $target}
  - count_rows: {tenant: $tenant, shard: $target}
  - route_tenant: {tenant: $tenant, shard: $target}
  - purge_tenant: {tenant: $tenant, shard: shard-a}
  - unfreeze_tenant: {tenant: $tenant}
faults:
  at: copy_tenant
  during-compensation: {refuse: route_tenant, at: purge_tenant, expect: undone}
observe:
  routed_to: SELECT shard FROM tenants WHERE id = $tenant
  stored_on: SELECT group_concat(DISTINCT shard) FROM order_lines WHERE tenant = $tenant
  orders: SELECT count(*) FROM orders WHERE tenant = $tenant
  cents: SELECT total(cents) - 1000 FROM order_lines WHERE tenant = $tenant
  frozen: SELECT total(frozen) FROM tenants
expect:
  done:
    effects:
      - freeze/$tenant
      - copy-orders/$tenant/$target
      - copy-lines/$tenant/$target
      - route/$tenant/$target
      - purge/$tenant/shard-a
      - unfreeze/$tenant
    state: {routed_to: $target, stored_on: $target, orders: 2, cents: $cents, frozen: 0}
  undone:
    effects:
      - freeze/$tenant
      - copy-orders/$tenant/$target
      - copy-lines/$tenant/$target
      - purge/$tenant/$target
      - unfreeze/$tenant
    state: {routed_to: shard-a, stored_on: shard-a, orders: 2, cents: $cents, frozen: 0}
