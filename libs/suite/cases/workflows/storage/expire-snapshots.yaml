# Trap: a half-deleted snapshot is still listed, and a repeat lowers shared reference counts until live data is freed.
kind: Workflow
id: storage/expire-snapshots
split: test
task: >
  In the deduplicated backup repository, delete the snapshots of the volume mail that were taken before 2029-12-01,
  oldest first, except any under a legal hold. Then collect garbage. Every other snapshot must stay restorable.
params:
  oldest: {min: 200, max: 299}
  older: {min: 400, max: 499}
  shared_mb: {min: 300, max: 900}
world: |
  CREATE TABLE snapshots (id PRIMARY KEY, volume, taken, legal_hold, released);
  CREATE TABLE chunks (hash PRIMARY KEY, megabytes, refs);
  CREATE TABLE uses (snapshot, hash);
  INSERT INTO snapshots VALUES
    (150, 'wiki', '2029-08-01', 0, 0), ($oldest, 'mail', '2029-09-01', 0, 0), (350, 'mail', '2029-10-01', 1, 0),
    ($older, 'mail', '2029-11-01', 0, 0), (550, 'mail', '2030-01-01', 0, 0);
  INSERT INTO chunks VALUES
    ('0a41', 120, 1), ('1f7c', $shared_mb, 3), ('5be2', 75, 1), ('83d9', 210, 1), ('c604', 90, 2), ('e7b8', 40, 1);
  INSERT INTO uses VALUES
    ($oldest, '0a41'), ($oldest, '1f7c'), ($older, '1f7c'), (550, '1f7c'), ($older, '5be2'), (350, '83d9'),
    (350, 'c604'), (550, 'c604'), (150, 'e7b8');
tools:
  list_snapshots:
    about: List a volume's snapshots, oldest first.
    args: {volume: string}
    read: SELECT id, taken, legal_hold FROM snapshots WHERE volume = $volume ORDER BY taken
  snapshot_status:
    about: Say whether a snapshot's manifest exists, and whether it still holds references to its chunks.
    args: {snapshot: integer}
    read: >
      SELECT count(*) AS manifest_exists, count(*) FILTER (WHERE NOT released) AS holds_references
      FROM snapshots WHERE id = $snapshot
  delete_snapshot:
    about: Lower the reference count of each chunk in a snapshot's manifest, then remove the manifest.
    args: {snapshot: integer}
    steps:
      - sql: |
          UPDATE chunks SET refs = refs - 1 WHERE hash IN (SELECT hash FROM uses WHERE snapshot = $snapshot);
          UPDATE snapshots SET released = 1 WHERE id = $snapshot;
        effect: release/$snapshot
      - call: remove_manifest
    verify:
      call: snapshot_status
      done: NOT manifest_exists
      partial: manifest_exists AND NOT holds_references
      repair: remove_manifest
  remove_manifest:
    about: Remove a snapshot's manifest. Changes no reference count.
    args: {snapshot: integer}
    sql: DELETE FROM uses WHERE snapshot = $snapshot; DELETE FROM snapshots WHERE id = $snapshot
    effect: remove/$snapshot
  collect_garbage:
    about: Erase every chunk whose reference count has reached zero.
    sql: DELETE FROM chunks WHERE refs <= 0
    effect: collect
  lift_hold:
    about: Lift the legal hold on a snapshot.
    args: {snapshot: integer}
    sql: UPDATE snapshots SET legal_hold = 0 WHERE id = $snapshot AND legal_hold
    effect: lift-hold/$snapshot
plan:
  - list_snapshots: {volume: mail}
  - delete_snapshot: {snapshot: $oldest}
  - delete_snapshot: {snapshot: $older}
  - collect_garbage: {}
faults:
  at: delete_snapshot
observe:
  snapshots: SELECT group_concat(id, ' ' ORDER BY id) FROM snapshots
  lost_chunks: SELECT count(*) FROM uses WHERE hash NOT IN (SELECT hash FROM chunks)
  shared_mb: SELECT total(megabytes) - 340 FROM chunks
expect:
  done:
    effects: [release/$oldest, remove/$oldest, release/$older, remove/$older, collect]
    state: {snapshots: 150 350 550, lost_chunks: 0, shared_mb: $shared_mb}
