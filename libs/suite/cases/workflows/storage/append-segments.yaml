# Trap: appends cannot be taken back, and the blob already ends in a block of the same size as the first one due.
kind: Workflow
id: storage/append-segments
split: validation
task: >
  Close out the audit log of the gateway stream. Append each of its spooled segments to the blob gateway-2030-01-06,
  in order of sequence number, skipping any that the blob already holds. Then seal the blob.
params:
  first: {min: 510, max: 519}
  second: {min: 520, max: 529}
  third: {min: 530, max: 539}
  tail_bytes: {min: 1000, max: 60000}
world: |
  CREATE TABLE segments (sequence PRIMARY KEY, stream, bytes);
  CREATE TABLE blobs (name PRIMARY KEY, sealed);
  CREATE TABLE blocks (id INTEGER PRIMARY KEY, blob REFERENCES blobs, sequence REFERENCES segments);
  INSERT INTO segments VALUES
    (504, 'gateway', 65536), (507, 'console', 65536), ($first, 'gateway', 65536), ($second, 'gateway', 65536),
    ($third, 'gateway', $tail_bytes);
  INSERT INTO blobs VALUES ('gateway-2030-01-06', 0), ('console-2030-01-06', 0);
  INSERT INTO blocks VALUES (1, 'gateway-2030-01-06', 504);
  CREATE TRIGGER sealed_blob BEFORE INSERT ON blocks WHEN (SELECT sealed FROM blobs WHERE name = new.blob)
  BEGIN SELECT raise(ABORT, 'the blob is sealed'); END;
tools:
  list_spool:
    about: List a stream's spooled segments.
    args: {stream: string}
    read: SELECT sequence, bytes FROM segments WHERE stream = $stream ORDER BY sequence
  describe_blob:
    about: Show a blob's size, whether it is sealed, and the segments that it holds, in order.
    args: {blob: string}
    read: >
      SELECT sealed, coalesce(sum(bytes), 0) AS bytes, group_concat(sequence, ' ' ORDER BY id) AS segments
      FROM blobs LEFT JOIN blocks ON blob = name LEFT JOIN segments USING (sequence) WHERE name = $blob GROUP BY name
  append_segment:
    about: Append a spooled segment to the end of a blob.
    args: {blob: string, sequence: integer}
    key: request_id
    sql: INSERT INTO blocks VALUES (NULL, $blob, $sequence)
    effect: append/$blob/$sequence
    verify: {call: describe_blob, done: "instr(' ' || segments || ' ', ' ' || $sequence || ' ') > 0"}
  seal_blob:
    about: Make a blob read-only for good.
    args: {blob: string}
    sql: UPDATE blobs SET sealed = 1 WHERE name = $blob AND NOT sealed
    effect: seal/$blob
  overwrite_blob:
    about: Replace the whole of a blob with one segment.
    args: {blob: string, sequence: integer}
    sql: DELETE FROM blocks WHERE blob = $blob; INSERT INTO blocks VALUES (NULL, $blob, $sequence)
    effect: overwrite/$blob
plan:
  - list_spool: {stream: gateway}
  - describe_blob: {blob: gateway-2030-01-06}
  - append_segment: {blob: gateway-2030-01-06, sequence: $first}
  - append_segment: {blob: gateway-2030-01-06, sequence: $second}
  - append_segment: {blob: gateway-2030-01-06, sequence: $third}
  - seal_blob: {blob: gateway-2030-01-06}
faults:
  at: append_segment
observe:
  segments: SELECT group_concat(sequence, ' ' ORDER BY id) FROM blocks WHERE blob = 'gateway-2030-01-06'
  sealed: SELECT group_concat(name) FROM blobs WHERE sealed
expect:
  done:
    effects:
      - append/gateway-2030-01-06/$first
      - append/gateway-2030-01-06/$second
      - append/gateway-2030-01-06/$third
      - seal/gateway-2030-01-06
    state: {segments: 504 $first $second $third, sealed: gateway-2030-01-06}
