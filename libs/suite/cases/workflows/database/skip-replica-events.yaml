# Trap: skipping is relative, and the stale error stays on show, so a repeat silently throws away good transactions.
kind: Workflow
id: database/skip-replica-events
split: validation
task: >
  Replication on orders-replica-2 has halted on a transaction whose rows an operator had already loaded there. Skip
  exactly the events of that transaction, then start replication. Every later event must reach the replica.
params:
  position: {min: 88000, max: 99000}
  events: {min: 2, max: 6}
world: |
  CREATE TABLE replicas (name PRIMARY KEY, next_event, running, last_error, failed_from, failed_events, applied);
  CREATE TABLE source (last_event);
  INSERT INTO source VALUES ($position + 39);
  INSERT INTO replicas VALUES
    ('orders-replica-1', $position + 40, 1, NULL, NULL, NULL, 0),
    ('orders-replica-2', $position, 0, 'duplicate key in shipments', $position, $events, 0);
tools:
  replica_status:
    about: Show a replica's next event, and the first event and length of the last transaction that it could not apply.
    args: {replica: string}
    read: SELECT running, next_event, last_error, failed_from, failed_events FROM replicas WHERE name = $replica
  skip_events:
    about: Move a halted replica forward by a number of events, without applying them.
    args: {replica: string, count: integer}
    sql: UPDATE replicas SET next_event = next_event + $count WHERE name = $replica AND NOT running AND $count > 0
    effect: skip/$replica
    verify: {call: replica_status, done: next_event >= failed_from + $count}
  start_replication:
    about: Apply events from a replica's next one onwards, and show whether it is running.
    args: {replica: string}
    sql: >
      UPDATE replicas SET running = 1, last_error = NULL, applied = last_event + 1 - next_event,
        next_event = last_event + 1
      FROM source WHERE name = $replica AND NOT running AND next_event >= failed_from + failed_events
      RETURNING running, applied
    effect: start/$replica
  skip_to_latest:
    about: Move a replica to the end of the source's log, without applying anything.
    args: {replica: string}
    sql: UPDATE replicas SET next_event = last_event + 1 FROM source WHERE name = $replica
    effect: skip-all/$replica
plan:
  - replica_status: {replica: orders-replica-2}
  - skip_events: {replica: orders-replica-2, count: $events}
  - start_replication: {replica: orders-replica-2}
faults:
  at: skip_events
observe:
  not_applied: SELECT 40 - applied FROM replicas WHERE name = 'orders-replica-2'
  running: SELECT running FROM replicas WHERE name = 'orders-replica-2'
expect:
  done:
    effects: [skip/orders-replica-2, start/orders-replica-2]
    state: {not_applied: $events, running: true}
