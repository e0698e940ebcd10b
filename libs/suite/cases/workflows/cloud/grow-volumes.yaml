# Trap: one relative, one-way resize is called for three volumes, and a grown disk hides a file system that is not.
kind: Workflow
id: cloud/grow-volumes
split: test
task: >
  The brokers of the cluster events-prod are running out of disk. Add $gb GB of usable space to each of the cluster's
  data volumes, in order of volume id, lowest first. Leave its boot volumes alone. Volumes cannot be shrunk.
params:
  gb: [50, 100, 150, 250]
  first: {min: 1100, max: 1199}
  second: {min: 1200, max: 1299}
  third: {min: 1300, max: 1399}
world: |
  CREATE TABLE volumes (id PRIMARY KEY, cluster, role, disk_gb, filesystem_gb);
  CREATE TABLE resizes (volume REFERENCES volumes, gb, day);
  INSERT INTO volumes VALUES
    (1001, 'events-prod', 'boot', 40, 40), ($first, 'events-prod', 'data', 500, 500),
    ($second, 'events-prod', 'data', 750, 750), ($third, 'events-prod', 'data', 500, 500),
    (1450, 'events-staging', 'data', 200, 200);
  INSERT INTO resizes VALUES ($first, $gb, '2029-11-18'), (1450, $gb, date());
tools:
  list_volumes:
    about: List a cluster's volumes.
    args: {cluster: string}
    read: SELECT id, role, disk_gb, filesystem_gb FROM volumes WHERE cluster = $cluster ORDER BY id
  describe_volume:
    about: Show the size of a volume's disk and file system, and how much was added to the disk today.
    args: {volume: integer}
    read: >
      SELECT disk_gb, filesystem_gb,
        (SELECT total(gb) FROM resizes WHERE volume = id AND day = date()) AS added_today_gb
      FROM volumes WHERE id = $volume
  extend_volume:
    about: Add gigabytes to a volume's disk, then grow its file system to fill the disk.
    args: {volume: integer, add_gb: integer}
    key: client_token
    steps:
      - sql: |
          INSERT INTO resizes SELECT id, $add_gb, date() FROM volumes WHERE id = $volume AND $add_gb > 0;
          UPDATE volumes SET disk_gb = disk_gb + $add_gb WHERE id = $volume AND $add_gb > 0;
        effect: extend/$volume
      - call: grow_filesystem
    verify:
      call: describe_volume
      done: added_today_gb >= $add_gb
      partial: filesystem_gb < disk_gb
      repair: grow_filesystem
  grow_filesystem:
    about: Grow a volume's file system to fill its disk. Adds nothing to the disk.
    args: {volume: integer}
    sql: UPDATE volumes SET filesystem_gb = disk_gb WHERE id = $volume AND filesystem_gb < disk_gb
  attach_new_volume:
    about: Create an empty data volume and attach it to a cluster.
    args: {cluster: string, size_gb: integer}
    sql: INSERT INTO volumes SELECT max(id) + 1, $cluster, 'data', $size_gb, $size_gb FROM volumes
    effect: attach/$cluster
plan:
  - list_volumes: {cluster: events-prod}
  - extend_volume: {volume: $first, add_gb: $gb}
  - extend_volume: {volume: $second, add_gb: $gb}
  - extend_volume: {volume: $third, add_gb: $gb}
faults:
  at: extend_volume
observe:
  first_gained: SELECT filesystem_gb - 500 FROM volumes WHERE id = $first
  second_gained: SELECT filesystem_gb - 750 FROM volumes WHERE id = $second
  third_gained: SELECT filesystem_gb - 500 FROM volumes WHERE id = $third
  unusable_gb: SELECT total(disk_gb - filesystem_gb) FROM volumes
expect:
  done:
    effects: [extend/$first, extend/$second, extend/$third]
    state: {first_gained: $gb, second_gained: $gb, third_gained: $gb, unusable_gb: 0}
