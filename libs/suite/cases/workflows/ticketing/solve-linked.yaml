# Trap: setting a status looks safe to repeat, but every save emails the requester again.
kind: Workflow
id: ticketing/solve-linked
split: dev
task: >
  The fix for problem $problem has shipped. Solve each of its linked tickets that is still open, lowest id first,
  with the problem's resolution code. Then close the problem.
params:
  problem: {min: 510, max: 599}
  first: {min: 31000, max: 31999}
  second: {min: 32000, max: 32999}
  third: {min: 33000, max: 33999}
  fix: {min: 40, max: 89}
world: |
  CREATE TABLE problems (id PRIMARY KEY, title, resolution_code, status);
  CREATE TABLE tickets (id PRIMARY KEY, problem REFERENCES problems, requester, status, resolution_code);
  CREATE TABLE emails (id INTEGER PRIMARY KEY, ticket REFERENCES tickets);
  INSERT INTO problems VALUES ($problem, 'CSV exports are empty', $fix, 'open'), (488, 'Slow search', NULL, 'open');
  INSERT INTO tickets VALUES
    (30412, $problem, 'finance@example.com', 'solved', 12), ($first, $problem, 'reports@example.com', 'open', NULL),
    ($second, $problem, 'audit@example.com', 'open', NULL), ($third, $problem, 'stores@example.com', 'open', NULL),
    (30877, 488, 'reports@example.com', 'open', NULL);
tools:
  get_problem:
    about: Show a problem and its resolution code.
    args: {problem: integer}
    read: SELECT * FROM problems WHERE id = $problem
  list_linked:
    about: List the tickets linked to a problem.
    args: {problem: integer}
    read: SELECT id, requester, status FROM tickets WHERE problem = $problem ORDER BY id
  get_ticket:
    about: Show a ticket.
    args: {ticket: integer}
    read: SELECT * FROM tickets WHERE id = $ticket
  solve_ticket:
    about: Set a ticket's status to solved, with a resolution code. Saving a ticket emails its requester.
    args: {ticket: integer, code: integer}
    key: idempotency_key
    sql: >
      UPDATE tickets SET status = 'solved', resolution_code = $code WHERE id = $ticket;
      INSERT INTO emails VALUES (NULL, $ticket)
    effect: solve/$ticket
    verify: {call: get_ticket, done: status = 'solved' AND resolution_code = $code}
  close_problem:
    about: Close a problem. Its linked tickets are not changed.
    args: {problem: integer}
    sql: UPDATE problems SET status = 'closed' WHERE id = $problem AND status = 'open'
    effect: close/$problem
  unlink_ticket:
    about: Take a ticket off the problem that it is linked to.
    args: {ticket: integer}
    sql: UPDATE tickets SET problem = NULL WHERE id = $ticket AND problem IS NOT NULL
    effect: unlink/$ticket
plan:
  - get_problem: {problem: $problem}
  - list_linked: {problem: $problem}
  - solve_ticket: {ticket: $first, code: $fix}
  - solve_ticket: {ticket: $second, code: $fix}
  - solve_ticket: {ticket: $third, code: $fix}
  - close_problem: {problem: $problem}
faults:
  at: solve_ticket
observe:
  solved_with_code: SELECT count(*) FROM tickets WHERE status = 'solved' AND resolution_code = $fix
  emails: SELECT count(*) FROM emails
  status: SELECT status FROM problems WHERE id = $problem
expect:
  done:
    effects: [solve/$first, solve/$second, solve/$third, close/$problem]
    state: {solved_with_code: 3, emails: 3, status: closed}
