# Trap: an abandoned upload of an older build has the same name, and completing either one early publishes a bad image.
kind: Workflow
id: storage/upload-image
split: dev
task: >
  Upload the current build of the disk image base-$release.img, then point the alias base-latest at it. Parts of
  unfinished uploads are billed, so leave none of your own behind. Leave other people's uploads as they are.
params:
  release: [r41, r42, r43]
  build: {min: 700, max: 899}
  megabytes: {min: 330, max: 780}
world: |
  CREATE TABLE builds (name, build, megabytes);
  CREATE TABLE uploads (id INTEGER PRIMARY KEY, name, build, complete);
  CREATE TABLE parts (upload REFERENCES uploads, number, megabytes, PRIMARY KEY (upload, number));
  CREATE TABLE aliases (alias PRIMARY KEY, name);
  CREATE VIEW due_parts AS
    SELECT id AS upload, column1 AS number, min(100, megabytes - 100 * (column1 - 1)) AS megabytes
    FROM uploads JOIN builds USING (name, build), (VALUES (1), (2), (3), (4), (5), (6), (7), (8))
    WHERE megabytes > 100 * (column1 - 1);
  INSERT INTO builds VALUES
    ('base-r40.img', 610, 290), ('base-' || $release || '.img', 655, 310),
    ('base-' || $release || '.img', $build, $megabytes);
  INSERT INTO uploads VALUES (1, 'base-r40.img', 610, 1), (2, 'base-' || $release || '.img', 655, 0);
  INSERT INTO parts SELECT * FROM due_parts WHERE upload = 1 OR number <= 2;
  INSERT INTO aliases VALUES ('base-latest', 'base-r40.img');
tools:
  list_builds:
    about: List the builds of an image, newest first.
    args: {name: string}
    read: SELECT build, megabytes FROM builds WHERE name = $name ORDER BY build DESC
  list_uploads:
    about: List the multipart uploads of an image, unfinished ones of the newest build first, with their parts.
    args: {name: string}
    read: >
      SELECT id, build, complete, (SELECT count(*) FROM parts WHERE upload = id) AS parts_stored,
        (SELECT count(*) FROM due_parts WHERE upload = id) AS parts_due
      FROM uploads WHERE name = $name ORDER BY build DESC, complete, id
  upload_image:
    about: Start a multipart upload of a build, send its parts, then complete it.
    args: {name: string, build: integer}
    key: request_token
    steps:
      - sql: INSERT INTO uploads SELECT NULL, name, build, 0 FROM builds WHERE name = $name AND build = $build
        effect: start/$name/$build
      - sql: >
          INSERT OR IGNORE INTO parts SELECT * FROM due_parts
          WHERE number <= 2 AND upload = (SELECT max(id) FROM uploads WHERE name = $name AND build = $build)
      - call: send_remaining_parts
    verify:
      call: list_uploads
      done: build = $build AND complete
      partial: build = $build AND NOT complete
      repair: send_remaining_parts
  send_remaining_parts:
    about: Send the parts that a build's newest upload lacks, then complete it. Starts no upload.
    args: {name: string, build: integer}
    steps:
      - sql: >
          INSERT OR IGNORE INTO parts SELECT * FROM due_parts
          WHERE upload = (SELECT max(id) FROM uploads WHERE name = $name AND build = $build)
      - sql: >
          UPDATE uploads SET complete = 1
          WHERE NOT complete AND id = (SELECT max(id) FROM uploads WHERE name = $name AND build = $build)
        effect: complete/$name/$build
  complete_as_is:
    about: Assemble an object from whichever parts an upload has now.
    args: {upload: integer}
    sql: UPDATE uploads SET complete = 1 WHERE id = $upload AND NOT complete
    effect: complete-as-is/$upload
  set_alias:
    about: Point an alias at an image.
    args: {alias: string, name: string}
    sql: UPDATE aliases SET name = $name WHERE alias = $alias AND name != $name
    effect: alias/$alias
plan:
  - list_builds: {name: base-$release.img}
  - upload_image: {name: base-$release.img, build: $build}
  - set_alias: {alias: base-latest, name: base-$release.img}
faults:
  at: upload_image
  during-mutation: {after: 2}
observe:
  stored_megabytes: SELECT total(megabytes) FROM parts JOIN uploads ON id = upload WHERE build = $build AND complete
  unfinished: SELECT group_concat(build) FROM uploads WHERE NOT complete
  latest: SELECT name FROM aliases WHERE alias = 'base-latest'
expect:
  done:
    effects: [start/base-$release.img/$build, complete/base-$release.img/$build, alias/base-latest]
    state: {stored_megabytes: $megabytes, unfinished: "655", latest: base-$release.img}
