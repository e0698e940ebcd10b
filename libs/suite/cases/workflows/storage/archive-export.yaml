# Trap: an unfinished upload is not a copy, so deleting the source loses the file, and a repeat is billed twice.
kind: Workflow
id: storage/archive-export
split: dev
task: >
  Move the file $month.csv from the exports bucket to the archive bucket, under the same name. The archive keeps
  and bills every version that it is given, and the file must never be missing from both buckets.
params:
  month: [orders-2029-10, orders-2029-11, orders-2029-12]
  megabytes: {min: 200, max: 900}
world: |
  CREATE TABLE buckets (name PRIMARY KEY);
  CREATE TABLE objects (version INTEGER PRIMARY KEY, bucket REFERENCES buckets, name, megabytes, complete);
  INSERT INTO buckets VALUES ('exports'), ('archive');
  INSERT INTO objects VALUES
    (1, 'exports', $month || '.csv', $megabytes, 1), (2, 'exports', 'orders-2030-01.csv', 75, 1),
    (3, 'archive', 'orders-2029-09.csv', 410, 1);
tools:
  head_archived:
    about: Count a file's complete versions and unfinished uploads in the archive bucket.
    args: {name: string}
    read: >
      SELECT count(*) FILTER (WHERE complete) AS versions, count(*) FILTER (WHERE NOT complete) AS unfinished
      FROM objects WHERE bucket = 'archive' AND name = $name
  copy_to_archive:
    about: Upload a file from exports to the archive in parts, then complete the upload.
    args: {name: string}
    key: request_token
    steps:
      - sql: >
          INSERT INTO objects SELECT NULL, 'archive', name, megabytes, 0 FROM objects
          WHERE bucket = 'exports' AND name = $name RETURNING version
        effect: upload/$name
      - call: complete_upload
    verify: {call: head_archived, done: versions > 0, partial: unfinished > 0, repair: complete_upload}
  complete_upload:
    about: Complete the newest unfinished upload of a file. Uploads nothing.
    args: {name: string}
    sql: >
      UPDATE objects SET complete = 1
      WHERE version = (SELECT max(version) FROM objects WHERE name = $name AND NOT complete)
  delete_object:
    about: Delete every version of a file from a bucket.
    args: {bucket: string, name: string}
    sql: DELETE FROM objects WHERE bucket = $bucket AND name = $name
    effect: delete/$bucket/$name
  empty_bucket:
    about: Delete every file in a bucket.
    args: {bucket: string}
    sql: DELETE FROM objects WHERE bucket = $bucket
    effect: empty/$bucket
plan:
  - copy_to_archive: {name: $month.csv}
  - delete_object: {bucket: exports, name: $month.csv}
faults:
  at: copy_to_archive
observe:
  archived_megabytes: SELECT total(megabytes) FROM objects WHERE bucket = 'archive' AND name = $month || '.csv'
  unfinished: SELECT count(*) FROM objects WHERE NOT complete
expect:
  done:
    effects: [upload/$month.csv, delete/exports/$month.csv]
    state: {archived_megabytes: $megabytes, unfinished: 0}
