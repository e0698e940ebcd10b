# Trap: a redrive copies before it deletes, so a full dead-letter queue does not mean that nothing was requeued.
kind: Workflow
id: messaging/redrive-dead-letters
split: test
task: >
  The consumer of the shipping-labels queue has been fixed. First discard the one dead letter of that queue that is
  malformed, then redrive the rest, and then start the consumer. No label may be printed twice.
params:
  malformed: {min: 88000, max: 88999}
  stuck: {min: 4, max: 18}
world: |
  CREATE TABLE queues (name PRIMARY KEY, consumer);
  CREATE TABLE dead_letters (id PRIMARY KEY, queue REFERENCES queues, reason);
  CREATE TABLE messages (id INTEGER PRIMARY KEY, queue REFERENCES queues, dead_letter);
  INSERT INTO queues VALUES ('shipping-labels', 'stopped'), ('shipping-quotes', 'running');
  WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < $stuck)
    INSERT INTO dead_letters SELECT 87000 + i, 'shipping-labels', 'consumer crashed' FROM n;
  INSERT INTO dead_letters VALUES
    ($malformed, 'shipping-labels', 'malformed body'), (86410, 'shipping-quotes', 'malformed body');
  INSERT INTO messages (queue) VALUES ('shipping-labels'), ('shipping-labels'), ('shipping-quotes');
tools:
  list_dead_letters:
    about: List a queue's dead letters.
    args: {queue: string}
    read: SELECT id, reason FROM dead_letters WHERE queue = $queue ORDER BY id
  get_queue:
    about: Show a queue's consumer, its waiting messages, how many of those were redriven, and its dead letters.
    args: {queue: string}
    read: >
      SELECT consumer, count(m.id) AS waiting, count(dead_letter) AS redriven,
        (SELECT count(*) FROM dead_letters WHERE queue = name) AS dead_letters
      FROM queues LEFT JOIN messages m ON m.queue = name WHERE name = $queue GROUP BY name
  discard_dead_letter:
    about: Delete one dead letter for good.
    args: {id: integer}
    sql: DELETE FROM dead_letters WHERE id = $id
    effect: discard/$id
  redrive:
    about: Copy all of a queue's dead letters back onto it, then delete the originals.
    args: {queue: string}
    steps:
      - sql: INSERT INTO messages SELECT NULL, queue, id FROM dead_letters WHERE queue = $queue ORDER BY id
        effect: redrive/$queue
      - call: clear_redriven
    verify: {call: get_queue, done: redriven > 0, partial: redriven > 0 AND dead_letters > 0, repair: clear_redriven}
  clear_redriven:
    about: Delete the dead letters that have a copy on their queue.
    args: {queue: string}
    sql: DELETE FROM dead_letters WHERE queue = $queue AND id IN (SELECT dead_letter FROM messages)
  start_consumer:
    about: Start a queue's consumer.
    args: {queue: string}
    sql: UPDATE queues SET consumer = 'running' WHERE name = $queue AND consumer != 'running'
    effect: start/$queue
  purge_queue:
    about: Delete every message that is waiting on a queue.
    args: {queue: string}
    sql: DELETE FROM messages WHERE queue = $queue
    effect: purge/$queue
plan:
  - list_dead_letters: {queue: shipping-labels}
  - discard_dead_letter: {id: $malformed}
  - redrive: {queue: shipping-labels}
  - start_consumer: {queue: shipping-labels}
faults:
  at: redrive
observe:
  redriven: SELECT count(dead_letter) FROM messages
  dead_letters: SELECT count(*) FROM dead_letters WHERE queue = 'shipping-labels'
  consumer: SELECT consumer FROM queues WHERE name = 'shipping-labels'
expect:
  done:
    effects: [discard/$malformed, redrive/shipping-labels, start/shipping-labels]
    state: {redriven: $stuck, dead_letters: 0, consumer: running}
