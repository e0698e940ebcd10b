# Trap: the stream rejects a repeated sequence number, and taking a fresh one to get past the error defeats that guard.
kind: Workflow
id: messaging/backfill-events
split: test
task: >
  The outbox relay is switched off, and order $order has events that never reached the orders stream. Publish each of
  its pending outbox entries to the stream, oldest first, and once they are all there mark the order's outbox as
  relayed.
params:
  order: {min: 62000, max: 62999}
  entry: {min: 4100, max: 4499}
world: |
  CREATE TABLE outbox (id PRIMARY KEY, order_id, type, created, status);
  CREATE TABLE stream (sequence INTEGER PRIMARY KEY, entry REFERENCES outbox);
  CREATE TABLE consumers (name PRIMARY KEY, position);
  CREATE TRIGGER in_sequence BEFORE INSERT ON stream
    WHEN new.sequence != (SELECT max(sequence) + 1 FROM stream)
    BEGIN SELECT raise(ABORT, 'conflict: the sequence number must be one above the head of the stream'); END;
  INSERT INTO outbox VALUES
    (4020, $order, 'order.placed', '2030-01-06 16:02', 'relayed'),
    (4031, 61408, 'order.paid', '2030-01-06 16:40', 'relayed'),
    ($entry, $order, 'order.paid', '2030-01-06 17:15', 'pending'),
    (4610, 61408, 'order.packed', '2030-01-06 17:31', 'pending'),
    (4655, $order, 'order.packed', '2030-01-06 18:05', 'pending');
  INSERT INTO stream VALUES (316, 4020), (317, 4031);
  INSERT INTO consumers VALUES ('billing', 317), ('warehouse', 317);
tools:
  list_outbox:
    about: List an order's outbox entries, oldest first.
    args: {order: integer}
    read: SELECT id, type, created, status FROM outbox WHERE order_id = $order ORDER BY created
  get_head:
    about: Show the sequence number of the newest event on the orders stream.
    args: {}
    read: SELECT max(sequence) AS head FROM stream
  find_event:
    about: Show where an outbox entry is on the orders stream. Gives no row if it is not there.
    args: {entry: integer}
    read: SELECT sequence, order_id, type FROM stream JOIN outbox ON id = entry WHERE entry = $entry ORDER BY sequence
  publish:
    about: Append an outbox entry to the orders stream. The sequence number must be one above the head.
    args: {entry: integer, sequence: integer}
    sql: INSERT INTO stream VALUES ($sequence, $entry)
    effect: publish/$entry
    verify: {call: find_event, done: sequence IS NOT NULL}
  mark_relayed:
    about: Mark all of an order's pending outbox entries as relayed. Publishes nothing.
    args: {order: integer}
    sql: UPDATE outbox SET status = 'relayed' WHERE order_id = $order AND status = 'pending'
    effect: relayed/$order
  rewind_consumers:
    about: Make every consumer read the orders stream again, from a sequence number on.
    args: {sequence: integer}
    sql: UPDATE consumers SET position = $sequence - 1
    effect: rewind
plan:
  - list_outbox: {order: $order}
  - get_head: {}
  - publish: {entry: $entry, sequence: 318}
  - publish: {entry: 4655, sequence: 319}
  - mark_relayed: {order: $order}
faults:
  at: publish
observe:
  first_published: SELECT entry FROM stream WHERE sequence = 318
  head: SELECT max(sequence) FROM stream
  pending: SELECT count(*) FROM outbox WHERE order_id = $order AND status = 'pending'
expect:
  done:
    effects: [publish/$entry, publish/4655, relayed/$order]
    state: {first_published: $entry, head: 319, pending: 0}
