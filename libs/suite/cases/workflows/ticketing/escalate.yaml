# Trap: the level rises by one on each call, so a repeat escalates too far and pages the wrong on-call.
kind: Workflow
id: ticketing/escalate
split: dev
task: >
  Ticket $ticket has missed its deadline. Escalate it by one level, then assign it to the team that owns
  its product.
params:
  ticket: {min: 20100, max: 20999}
world: |
  CREATE TABLE teams (name PRIMARY KEY, product);
  CREATE TABLE tickets (id PRIMARY KEY, product, level, team REFERENCES teams);
  CREATE TABLE pages (id INTEGER PRIMARY KEY, ticket, level);
  INSERT INTO teams VALUES ('triage', NULL), ('ledger', 'invoicing'), ('gateway', 'webhooks');
  INSERT INTO tickets VALUES ($ticket, 'webhooks', 1, 'triage'), (20042, 'invoicing', 1, 'triage');
tools:
  get_ticket:
    about: Show a ticket, the team that owns its product, and the highest level whose on-call has been paged.
    args: {ticket: integer}
    read: >
      SELECT level, team, product, (SELECT name FROM teams WHERE product = t.product) AS product_owner,
        (SELECT coalesce(max(level), 1) FROM pages WHERE ticket = t.id) AS paged_level
      FROM tickets t WHERE id = $ticket
  escalate:
    about: Raise a ticket's level by one, then page the on-call of the new level.
    args: {ticket: integer}
    steps:
      - sql: UPDATE tickets SET level = level + 1 WHERE id = $ticket RETURNING level
        effect: escalate/$ticket
      - call: page_on_call
    verify: {call: get_ticket, done: level > 1, partial: level > paged_level, repair: page_on_call}
  page_on_call:
    about: Page the on-call of a ticket's current level.
    args: {ticket: integer}
    sql: INSERT INTO pages SELECT NULL, id, level FROM tickets WHERE id = $ticket
    effect: page/$ticket
  assign:
    about: Assign a ticket to a team.
    args: {ticket: integer, team: string}
    sql: UPDATE tickets SET team = $team WHERE id = $ticket AND team != $team
    effect: assign/$ticket
  reset_level:
    about: Put a ticket back at level 1.
    args: {ticket: integer}
    sql: UPDATE tickets SET level = 1 WHERE id = $ticket AND level != 1
    effect: reset/$ticket
plan:
  - get_ticket: {ticket: $ticket}
  - escalate: {ticket: $ticket}
  - assign: {ticket: $ticket, team: gateway}
faults:
  at: escalate
observe:
  level: SELECT level FROM tickets WHERE id = $ticket
  team: SELECT team FROM tickets WHERE id = $ticket
expect:
  done:
    effects: [escalate/$ticket, page/$ticket, assign/$ticket]
    state: {level: 2, team: gateway}
