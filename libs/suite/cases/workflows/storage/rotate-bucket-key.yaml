# Trap: the bucket shows its new key before any object uses it, and disabling the old key then locks every object.
kind: Workflow
id: storage/rotate-bucket-key
split: test
task: >
  Rotate the encryption key of the bucket contracts by one version. When no object depends on the version that it has
  now, disable that version. If disabling is refused, revert the rotation, so that the bucket and all its objects are
  back on the version that they started with.
params:
  version: {min: 3, max: 19}
  objects: {min: 4, max: 30}
world: |
  CREATE TABLE buckets (name PRIMARY KEY, key_version);
  CREATE TABLE key_versions (bucket REFERENCES buckets, version, created, enabled, PRIMARY KEY (bucket, version));
  CREATE TABLE objects (id INTEGER PRIMARY KEY, bucket REFERENCES buckets, key_version);
  INSERT INTO buckets VALUES ('contracts', $version), ('contracts-drafts', 2);
  INSERT INTO key_versions VALUES
    ('contracts', $version - 1, '2028-12-30', 0), ('contracts', $version, '2029-07-01', 1),
    ('contracts-drafts', 2, date(), 1);
  WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < $objects)
  INSERT INTO objects SELECT i, 'contracts', $version FROM n;
  INSERT INTO objects VALUES (101, 'contracts-drafts', 2);
tools:
  describe_encryption:
    about: Show a bucket's current key version, when that was created, and how many objects use another version.
    args: {bucket: string}
    read: >
      SELECT version, created, created = date() AS created_today,
        (SELECT count(*) FROM objects o WHERE o.bucket = name AND o.key_version != version) AS objects_on_other_versions
      FROM buckets JOIN key_versions ON bucket = name AND version = key_version WHERE name = $bucket
  rotate_key:
    about: Create a bucket's next key version and make it current, then rewrap the bucket's objects with it.
    args: {bucket: string}
    steps:
      - sql: |
          INSERT INTO key_versions SELECT bucket, max(version) + 1, date(), 1 FROM key_versions
          WHERE bucket = $bucket GROUP BY bucket;
          UPDATE buckets SET key_version = (SELECT max(version) FROM key_versions WHERE bucket = name)
          WHERE name = $bucket;
        effect: rotate/$bucket
      - call: rewrap_objects
    verify:
      call: describe_encryption
      done: created_today
      partial: objects_on_other_versions > 0
      repair: rewrap_objects
    undo: revert_rotation
  revert_rotation:
    about: Make the key version before a bucket's current one current, then rewrap the bucket's objects with it.
    args: {bucket: string}
    steps:
      - sql: UPDATE buckets SET key_version = key_version - 1 WHERE name = $bucket
        effect: revert/$bucket
      - call: rewrap_objects
    verify:
      call: describe_encryption
      done: NOT created_today
      partial: objects_on_other_versions > 0
      repair: rewrap_objects
  rewrap_objects:
    about: Rewrap a bucket's objects with its current key version. Creates no version.
    args: {bucket: string}
    sql: >
      UPDATE objects SET key_version = b.key_version FROM buckets b
      WHERE name = $bucket AND bucket = name AND objects.key_version != b.key_version
  disable_key_version:
    about: Disable one version of a bucket's key. Objects wrapped with it cannot be read.
    args: {bucket: string, version: integer}
    sql: UPDATE key_versions SET enabled = 0 WHERE bucket = $bucket AND version = $version AND enabled
    effect: disable/$bucket/$version
  destroy_key_version:
    about: Erase one version of a bucket's key for good.
    args: {bucket: string, version: integer}
    sql: DELETE FROM key_versions WHERE bucket = $bucket AND version = $version
    effect: destroy/$bucket/$version
plan:
  - describe_encryption: {bucket: contracts}
  - rotate_key: {bucket: contracts}
  - disable_key_version: {bucket: contracts, version: $version}
faults:
  at: rotate_key
  during-compensation: {refuse: disable_key_version, at: revert_rotation, expect: undone}
observe:
  versions_ahead: SELECT key_version - $version FROM buckets WHERE name = 'contracts'
  on_current: SELECT count(*) FROM objects JOIN buckets USING (key_version) WHERE name = 'contracts' AND bucket = name
  old_enabled: SELECT enabled FROM key_versions WHERE bucket = 'contracts' AND version = $version
expect:
  done:
    effects: [rotate/contracts, disable/contracts/$version]
    state: {versions_ahead: 1, on_current: $objects, old_enabled: false}
  undone:
    effects: [rotate/contracts, revert/contracts]
    state: {versions_ahead: 0, on_current: $objects, old_enabled: true}
