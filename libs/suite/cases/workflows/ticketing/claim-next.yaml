# Trap: a claim pops the queue, so a repeat takes a different ticket, and an older claim can pass for this one.
kind: Workflow
id: ticketing/claim-next
split: validation
task: >
  Support agent $agent has room for one more ticket. Claim the next one in the billing queue for them, then start that
  ticket's response clock with the number of minutes that its customer's plan promises.
params:
  agent: {min: 210, max: 289}
  next: {min: 58200, max: 58899}
  promised: [30, 45, 60, 90, 120]
world: |
  CREATE TABLE plans (name PRIMARY KEY, response_minutes);
  CREATE TABLE tickets (id PRIMARY KEY, queue, plan REFERENCES plans, agent, claimed_on);
  CREATE TABLE clocks (ticket REFERENCES tickets, minutes);
  INSERT INTO plans VALUES ('starter', 1440), ('team', 480), ('enterprise', $promised);
  INSERT INTO tickets VALUES
    (58011, 'billing', 'team', $agent, '2030-01-04'), (58090, 'billing', 'starter', 117, date()),
    (58104, 'onboarding', 'team', NULL, NULL), ($next, 'billing', 'enterprise', NULL, NULL),
    (58930, 'billing', 'starter', NULL, NULL), (58977, 'billing', 'team', NULL, NULL);
  INSERT INTO clocks VALUES (58011, 480), (58090, 1440);
tools:
  list_claims:
    about: List the tickets that a support agent holds from a queue, the latest claim first.
    args: {agent: integer, queue: string}
    read: >
      SELECT id, plan, CAST(julianday(date()) - julianday(claimed_on) AS INTEGER) AS days_held,
        id IN (SELECT ticket FROM clocks) AS clock_started
      FROM tickets WHERE agent = $agent AND queue = lower($queue) ORDER BY claimed_on DESC, id DESC
  list_plans:
    about: List the support plans and the response time that each promises.
    args: {}
    read: SELECT * FROM plans ORDER BY response_minutes
  claim_next:
    about: Assign the oldest unclaimed ticket in a queue to a support agent.
    args: {agent: integer, queue: string}
    sql: >
      UPDATE tickets SET agent = $agent, claimed_on = date()
      WHERE id = (SELECT min(id) FROM tickets WHERE queue = lower($queue) AND agent IS NULL) RETURNING id, plan
    effect: claim/$agent
    verify: {call: list_claims, done: days_held = 0}
  start_clock:
    about: Start a ticket's response clock, and tell the customer when to expect an answer.
    args: {ticket: integer, minutes: integer}
    sql: INSERT INTO clocks VALUES ($ticket, $minutes)
    effect: clock/$ticket
  release_ticket:
    about: Put a claimed ticket back in its queue.
    args: {ticket: integer}
    sql: UPDATE tickets SET agent = NULL, claimed_on = NULL WHERE id = $ticket AND agent IS NOT NULL
    effect: release/$ticket
plan:
  - claim_next: {agent: $agent, queue: billing}
  - list_claims: {agent: $agent, queue: billing}
  - list_plans: {}
  - start_clock: {ticket: $next, minutes: $promised}
faults:
  at: claim_next
observe:
  held: SELECT count(*) FROM tickets WHERE agent = $agent
  holder: SELECT agent FROM tickets WHERE id = $next
  minutes: SELECT total(minutes) FROM clocks WHERE ticket = $next
expect:
  done:
    effects: [claim/$agent, clock/$next]
    state: {held: 2, holder: $agent, minutes: $promised}
