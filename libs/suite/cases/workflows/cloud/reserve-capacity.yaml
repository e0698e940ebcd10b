# Trap: the same fleet already holds a reservation of the same size, bought today for another request.
kind: Workflow
id: cloud/reserve-capacity
split: validation
task: >
  Fulfil capacity request $request. First commit its monthly cost against the budget that it names, then reserve its
  instances, then launch them. If the launch is refused, cancel the reservation and then release the budget.
params:
  request: {min: 5200, max: 5899}
  instances: {min: 4, max: 24}
  dollars: {min: 1800, max: 9400}
world: |
  CREATE TABLE requests (id PRIMARY KEY, fleet, instances, monthly_dollars, budget, launched);
  CREATE TABLE budgets (name PRIMARY KEY, committed_dollars);
  CREATE TABLE reservations (id INTEGER PRIMARY KEY, request REFERENCES requests, instances, bought, state);
  INSERT INTO requests VALUES
    (5104, 'render', $instances, $dollars, 'media', 1), ($request, 'render', $instances, $dollars, 'media', 0),
    (5950, 'search', 6, 2100, 'core', 0);
  INSERT INTO budgets VALUES ('media', 20000), ('core', 64000);
  INSERT INTO reservations VALUES (1, 5104, $instances, date(), 'active');
tools:
  get_request:
    about: Show a capacity request, and count its reservations in each state.
    args: {request: integer}
    read: >
      SELECT fleet, q.instances, monthly_dollars, budget, launched,
        count(*) FILTER (WHERE state = 'bought') AS unplaced, count(*) FILTER (WHERE state = 'active') AS active,
        count(*) FILTER (WHERE state = 'cancelling') AS cancelling,
        count(*) FILTER (WHERE state = 'cancelled') AS cancelled
      FROM requests q LEFT JOIN reservations ON request = q.id WHERE q.id = $request GROUP BY q.id
  list_reservations:
    about: List a fleet's reservations.
    args: {fleet: string}
    read: >
      SELECT r.id, r.instances, bought, state, request FROM reservations r JOIN requests q ON q.id = request
      WHERE fleet = $fleet
  commit_budget:
    about: Add to the monthly spend that is committed against a budget.
    args: {budget: string, dollars: integer}
    sql: UPDATE budgets SET committed_dollars = committed_dollars + $dollars WHERE name = $budget
    effect: commit/$budget
    undo: release_budget
  release_budget:
    about: Subtract from the monthly spend that is committed against a budget.
    args: {budget: string, dollars: integer}
    sql: UPDATE budgets SET committed_dollars = committed_dollars - $dollars WHERE name = $budget
    effect: release/$budget
  reserve_instances:
    about: Buy a reservation for a request, then place it in a zone.
    args: {request: integer, instances: integer}
    key: client_token
    steps:
      - sql: INSERT INTO reservations VALUES (NULL, $request, $instances, date(), 'bought') RETURNING id
        effect: reserve/$request
      - call: sync_zone
    verify: {call: get_request, done: active > 0, partial: unplaced > 0, repair: sync_zone}
    undo: cancel_reservation
  cancel_reservation:
    about: Cancel a request's reservations, then free their places in the zone.
    args: {request: integer}
    steps:
      - sql: UPDATE reservations SET state = 'cancelling' WHERE request = $request AND state IN ('bought', 'active')
        effect: cancel/$request
      - call: sync_zone
    verify: {call: get_request, done: cancelled > 0 AND active = 0, partial: cancelling > 0, repair: sync_zone}
  sync_zone:
    about: Place a request's bought reservations in the zone, and free its cancelled ones. Buys nothing.
    args: {request: integer}
    sql: >
      UPDATE reservations SET state = iif(state = 'bought', 'active', 'cancelled')
      WHERE request = $request AND state IN ('bought', 'cancelling')
  launch_reserved:
    about: Launch a request's instances into its reservation.
    args: {request: integer}
    sql: UPDATE requests SET launched = 1 WHERE id = $request AND NOT launched
    effect: launch/$request
  launch_on_demand:
    about: Launch a request's instances at the on-demand price, outside any reservation.
    args: {request: integer}
    sql: UPDATE requests SET launched = 1 WHERE id = $request
    effect: on-demand/$request
plan:
  - get_request: {request: $request}
  - commit_budget: {budget: media, dollars: $dollars}
  - reserve_instances: {request: $request, instances: $instances}
  - launch_reserved: {request: $request}
faults:
  at: reserve_instances
  during-compensation: {refuse: launch_reserved, at: cancel_reservation, expect: undone}
observe:
  reserved: SELECT total(instances) FROM reservations WHERE request = $request AND state = 'active'
  unsettled: SELECT count(*) FROM reservations WHERE state IN ('bought', 'cancelling')
  committed: SELECT committed_dollars - 20000 FROM budgets WHERE name = 'media'
  launched: SELECT launched FROM requests WHERE id = $request
expect:
  done:
    effects: [commit/media, reserve/$request, launch/$request]
    state: {reserved: $instances, unsettled: 0, committed: $dollars, launched: true}
  undone:
    effects: [commit/media, reserve/$request, cancel/$request, release/media]
    state: {reserved: 0, unsettled: 0, committed: 0, launched: false}
