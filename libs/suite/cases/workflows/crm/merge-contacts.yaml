# Trap: the duplicate is archived last, so a merge that has already added its points still looks as if it never ran.
kind: Workflow
id: crm/merge-contacts
split: dev
task: >
  Two contacts share the address buyer@quarry.example.com. Merge the newer one into the older one, then enrol the
  contact that remains in the loyalty digest.
params:
  older: {min: 1200, max: 1899}
  newer: {min: 8200, max: 8899}
  points_in_all: {min: 900, max: 6000}
  newer_points: {min: 50, max: 800}
world: |
  CREATE TABLE contacts (id PRIMARY KEY, email, created, points, status);
  CREATE TABLE activities (id INTEGER PRIMARY KEY, contact REFERENCES contacts, kind);
  CREATE TABLE merges (duplicate REFERENCES contacts, survivor REFERENCES contacts);
  CREATE TABLE enrolments (contact REFERENCES contacts);
  INSERT INTO contacts VALUES
    ($older, 'buyer@quarry.example.com', '2026-03-12', $points_in_all - $newer_points, 'active'),
    ($newer, 'buyer@quarry.example.com', '2029-11-02', $newer_points, 'active'),
    (4410, 'buyers@quarry.example.com', '2025-06-30', 120, 'active');
  INSERT INTO activities (contact, kind) VALUES ($older, 'call'), ($newer, 'demo'), ($newer, 'email'), (4410, 'call');
tools:
  find_contacts:
    about: List the contacts whose address contains the text.
    args: {email: string}
    read: SELECT * FROM contacts WHERE instr(email, lower($email)) ORDER BY id DESC
  get_merge:
    about: Show how often a duplicate's points were added to a survivor, its remaining activities and its status.
    args: {duplicate: integer, survivor: integer}
    read: >
      SELECT (SELECT count(*) FROM merges WHERE duplicate = $duplicate AND survivor = $survivor) AS points_added,
        (SELECT count(*) FROM activities WHERE contact = $duplicate) AS activities_left, status
      FROM contacts WHERE id = $duplicate
  merge_contacts:
    about: Add a duplicate's loyalty points to the survivor, move its activities over, then archive it.
    args: {duplicate: integer, survivor: integer}
    steps:
      - sql: >
          UPDATE contacts SET points = points + (SELECT points FROM contacts WHERE id = $duplicate)
          WHERE id = $survivor;
          INSERT INTO merges VALUES ($duplicate, $survivor)
        effect: points/$survivor
      - call: fold_contact
    verify:
      call: get_merge
      done: points_added > 0
      partial: points_added > 0 AND status != 'archived'
      repair: fold_contact
  fold_contact:
    about: Move a duplicate's activities to the survivor, then archive it. Adds no loyalty points.
    args: {duplicate: integer, survivor: integer}
    steps:
      - sql: UPDATE activities SET contact = $survivor WHERE contact = $duplicate
      - sql: UPDATE contacts SET status = 'archived' WHERE id = $duplicate AND status = 'active'
        effect: archive/$duplicate
  enrol_in_digest:
    about: Enrol a contact in the loyalty digest, which sends a welcome email.
    args: {contact: integer}
    sql: INSERT INTO enrolments VALUES ($contact)
    effect: enrol/$contact
  erase_contact:
    about: Erase a contact's address, points and activities for good.
    args: {contact: integer}
    sql: >
      DELETE FROM activities WHERE contact = $contact;
      UPDATE contacts SET email = '', points = 0, status = 'erased' WHERE id = $contact AND status != 'erased'
    effect: erase/$contact
plan:
  - find_contacts: {email: buyer@quarry.example.com}
  - merge_contacts: {duplicate: $newer, survivor: $older}
  - enrol_in_digest: {contact: $older}
faults:
  at: merge_contacts
  during-mutation: {after: 2}
observe:
  points: SELECT points FROM contacts WHERE id = $older
  activities: SELECT count(*) FROM activities WHERE contact = $older
  duplicate: SELECT status FROM contacts WHERE id = $newer
expect:
  done:
    effects: [points/$older, archive/$newer, enrol/$older]
    state: {points: $points_in_all, activities: 3, duplicate: archived}
