# Trap: the count is relative, and replicas that were launched but never pooled are easy to launch again.
kind: Workflow
id: cloud/scale-out
split: dev
task: >
  Traffic to the checkout service is climbing. Add $extra replicas to it, then raise its alarm threshold
  to $threshold requests a second.
params:
  extra: {min: 2, max: 5}
  threshold: [1200, 1500, 1800]
world: |
  CREATE TABLE services (name PRIMARY KEY, alarm_rps);
  CREATE TABLE replicas (id INTEGER PRIMARY KEY, service REFERENCES services, launched, in_pool);
  INSERT INTO services VALUES ('checkout', 800), ('checkout-canary', 50);
  INSERT INTO replicas (service, launched, in_pool) VALUES
    ('checkout', '2029-12-20', 1), ('checkout', '2029-12-20', 1), ('checkout', '2029-12-28', 1),
    ('checkout-canary', '2030-01-03', 1);
tools:
  describe_service:
    about: Show a service's replicas, how many were launched today, and how many the load balancer does not use.
    args: {service: string}
    read: >
      SELECT count(*) AS replicas, sum(launched = date()) AS launched_today, sum(NOT in_pool) AS outside_pool, alarm_rps
      FROM services JOIN replicas ON service = name WHERE name = $service GROUP BY name
  add_replicas:
    about: Launch more replicas of a service, then add them to its load balancer.
    args: {service: string, count: integer}
    key: client_token
    steps:
      - sql: >
          WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < min($count, 100))
          INSERT INTO replicas (service, launched, in_pool) SELECT $service, date(), 0 FROM n WHERE $count > 0
          RETURNING id
        effect: launch/$service
      - call: fill_pool
    verify: {call: describe_service, done: launched_today >= $count, partial: outside_pool > 0, repair: fill_pool}
  fill_pool:
    about: Add all of a service's running replicas to its load balancer. Launches nothing.
    args: {service: string}
    sql: UPDATE replicas SET in_pool = 1 WHERE service = $service AND NOT in_pool
  set_alarm:
    about: Set the request rate at which a service's alarm fires.
    args: {service: string, requests_per_second: integer}
    sql:
      UPDATE services SET alarm_rps = $requests_per_second WHERE name = $service AND alarm_rps != $requests_per_second
    effect: alarm/$service
  trim_replicas:
    about: Terminate a service's newest replicas until no more than a given number are left.
    args: {service: string, keep: integer}
    sql: >
      DELETE FROM replicas
      WHERE id IN (SELECT id FROM replicas WHERE service = $service ORDER BY id LIMIT -1 OFFSET $keep)
    effect: terminate/$service
plan:
  - add_replicas: {service: checkout, count: $extra}
  - set_alarm: {service: checkout, requests_per_second: $threshold}
faults:
  at: add_replicas
observe:
  added: SELECT count(*) - 3 FROM replicas WHERE service = 'checkout'
  outside_pool: SELECT count(*) FROM replicas WHERE NOT in_pool
  alarm: SELECT alarm_rps FROM services WHERE name = 'checkout'
expect:
  done:
    effects: [launch/checkout, alarm/checkout]
    state: {added: $extra, outside_pool: 0, alarm: $threshold}
