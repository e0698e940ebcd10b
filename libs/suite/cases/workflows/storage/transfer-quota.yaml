# Trap: half a transfer has taken the quota and not given it, so the receiver looks untouched and a repeat takes twice.
kind: Workflow
id: storage/transfer-quota
split: validation
task: >
  The project genomics has no quota left and needs a file share of $gb GB, named run-$run. Transfer exactly that much
  quota to it from the project imaging, then create the share. If the share is refused, return the quota.
params:
  gb: {min: 200, max: 1800}
  run: {min: 310, max: 990}
world: |
  CREATE TABLE projects (name PRIMARY KEY, quota_gb CHECK (quota_gb >= 0));
  CREATE TABLE transfers (id INTEGER PRIMARY KEY, lender REFERENCES projects, borrower REFERENCES projects, gb, day,
    in_transit);
  CREATE TABLE shares (name PRIMARY KEY, project REFERENCES projects, gb);
  INSERT INTO projects VALUES ('imaging', 9000), ('imaging-archive', 40000), ('genomics', 5000);
  INSERT INTO transfers VALUES (1, 'imaging', 'genomics', $gb, '2029-12-09', 0);
  INSERT INTO shares VALUES ('run-204', 'genomics', 5000), ('scans', 'imaging', 3000);
tools:
  quota_between:
    about: Show two projects' quotas, the net amount sent from lender to borrower today, and transfers in transit.
    args: {lender: string, borrower: string}
    read: >
      SELECT (SELECT quota_gb FROM projects WHERE name = $lender) AS lender_gb,
        (SELECT quota_gb FROM projects WHERE name = $borrower) AS borrower_gb,
        total(gb) FILTER (WHERE day = date()) AS net_today_gb, count(*) FILTER (WHERE in_transit) AS in_transit
      FROM transfers WHERE lender = $lender AND borrower = $borrower
  transfer_quota:
    about: Take quota from the lender, then deliver it to the borrower.
    args: {lender: string, borrower: string, gb: integer}
    steps:
      - sql: |
          UPDATE projects SET quota_gb = quota_gb - $gb WHERE name = $lender;
          INSERT INTO transfers VALUES (NULL, $lender, $borrower, $gb, date(), 1);
        effect: move/$lender/$borrower
      - call: deliver_quota
    verify: {call: quota_between, done: net_today_gb >= $gb, partial: in_transit > 0, repair: deliver_quota}
    undo: return_quota
  return_quota:
    about: Take transferred quota back from the borrower, then deliver it to the lender.
    args: {lender: string, borrower: string, gb: integer}
    steps:
      - sql: |
          UPDATE projects SET quota_gb = quota_gb - $gb WHERE name = $borrower;
          INSERT INTO transfers VALUES (NULL, $lender, $borrower, -$gb, date(), 1);
        effect: move/$borrower/$lender
      - call: deliver_quota
    verify: {call: quota_between, done: net_today_gb <= 0, partial: in_transit > 0, repair: deliver_quota}
  deliver_quota:
    about: Deliver the quota that is in transit between two projects, in either direction. Takes none.
    args: {lender: string, borrower: string}
    sql: |
      UPDATE projects SET quota_gb = quota_gb + arriving FROM (
        SELECT iif(gb > 0, borrower, lender) AS receiver, sum(abs(gb)) AS arriving FROM transfers
        WHERE in_transit AND lender = $lender AND borrower = $borrower GROUP BY receiver
      ) WHERE name = receiver;
      UPDATE transfers SET in_transit = 0 WHERE in_transit AND lender = $lender AND borrower = $borrower;
  buy_quota:
    about: Buy more quota for a project from the provider.
    args: {project: string, gb: integer}
    sql: UPDATE projects SET quota_gb = quota_gb + $gb WHERE name = $project
    effect: buy/$project
  create_share:
    about: Create a file share in a project.
    args: {project: string, name: string, gb: integer}
    sql: INSERT INTO shares VALUES ($name, $project, $gb)
    effect: share/$project/$name
plan:
  - transfer_quota: {lender: imaging, borrower: genomics, gb: $gb}
  - create_share: {project: genomics, name: run-$run, gb: $gb}
faults:
  at: transfer_quota
  during-compensation: {refuse: create_share, at: return_quota, expect: undone}
observe:
  given: SELECT 9000 - quota_gb FROM projects WHERE name = 'imaging'
  received: SELECT quota_gb - 5000 FROM projects WHERE name = 'genomics'
  share_gb: SELECT total(gb) FROM shares WHERE name = 'run-' || $run
expect:
  done:
    effects: [move/imaging/genomics, share/genomics/run-$run]
    state: {given: $gb, received: $gb, share_gb: $gb}
  undone:
    effects: [move/imaging/genomics, move/genomics/imaging]
    state: {given: 0, received: 0, share_gb: 0}
