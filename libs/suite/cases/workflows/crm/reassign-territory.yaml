# Trap: setting the same owner twice looks harmless, but it overwrites the previous owners that an undo would need.
kind: Workflow
id: crm/reassign-territory
split: validation
task: >
  Rep $rep is taking over the Highlands territory. Reassign the territory to them, then raise their quota by the value
  of its open deals. If the quota change is refused, restore the territory's previous owners.
params:
  rep: {min: 60, max: 99}
  territory: {min: 210, max: 290}
  pipeline: {min: 40000, max: 260000}
world: |
  CREATE TABLE reps (id PRIMARY KEY, quota);
  CREATE TABLE territories (id PRIMARY KEY, name);
  CREATE TABLE accounts (id PRIMARY KEY, name, territory REFERENCES territories, owner REFERENCES reps, previous_owner);
  CREATE TABLE deals (id INTEGER PRIMARY KEY, account REFERENCES accounts, dollars, stage, owner);
  INSERT INTO reps VALUES (12, 420000), (19, 380000), ($rep, 300000);
  INSERT INTO territories VALUES ($territory, 'Highlands'), (104, 'Lowlands'), (117, 'High Plains');
  INSERT INTO accounts VALUES
    (1, 'Corrie Dairy', $territory, 12, NULL), (2, 'Scree Outfitters', $territory, 19, NULL),
    (3, 'Tarn Power', $territory, 12, NULL), (4, 'Fen Nurseries', 104, 19, NULL), (5, 'Mesa Grain', 117, 12, NULL);
  INSERT INTO deals (account, dollars, stage, owner) VALUES
    (1, $pipeline - 15000, 'open', 12), (2, 15000, 'open', 19), (3, 52000, 'won', 12), (4, 33000, 'open', 19);
tools:
  list_territories:
    about: List the territories and the value of their open deals in dollars.
    args: {}
    read: >
      SELECT t.id, t.name, coalesce(sum(dollars), 0) AS open_dollars
      FROM territories t JOIN accounts a ON territory = t.id LEFT JOIN deals ON account = a.id AND stage = 'open'
      GROUP BY t.id
  get_ownership:
    about: >
      Show who owns a territory's accounts, how many have a previous owner on record, and how many open deals have an
      owner other than their account's.
    args: {territory: integer}
    read: >
      SELECT group_concat(DISTINCT owner) AS owners, count(previous_owner) AS with_previous_owner,
        sum((SELECT count(*) FROM deals d WHERE account = a.id AND stage = 'open' AND d.owner != a.owner)) AS misaligned
      FROM accounts a WHERE territory = $territory GROUP BY territory
  reassign_territory:
    about: Give a territory's accounts to a rep, noting each one's previous owner, then align their open deals.
    args: {territory: integer, rep: integer}
    key: request_id
    steps:
      - sql: UPDATE accounts SET previous_owner = owner, owner = $rep WHERE territory = $territory
        effect: reassign/$territory
      - call: align_deals
    verify: {call: get_ownership, done: owners = CAST($rep AS TEXT), partial: misaligned > 0, repair: align_deals}
    undo: restore_owners
  restore_owners:
    about: Give each of a territory's accounts back to its previous owner, then align their open deals.
    args: {territory: integer}
    steps:
      - sql: >
          UPDATE accounts SET owner = previous_owner, previous_owner = NULL
          WHERE territory = $territory AND previous_owner IS NOT NULL
        effect: restore/$territory
      - call: align_deals
    verify: {call: get_ownership, done: with_previous_owner = 0, partial: misaligned > 0, repair: align_deals}
  align_deals:
    about: Give each open deal in a territory to the owner of its account.
    args: {territory: integer}
    sql: >
      UPDATE deals SET owner = a.owner FROM accounts a
      WHERE a.id = account AND territory = $territory AND stage = 'open' AND deals.owner != a.owner
  raise_quota:
    about: Add to a rep's quota.
    args: {rep: integer, dollars: integer}
    sql: UPDATE reps SET quota = quota + $dollars WHERE id = $rep RETURNING quota
    effect: quota/$rep
  reassign_won_deals:
    about: Give a territory's won deals, and the commission on them, to a rep.
    args: {territory: integer, rep: integer}
    sql: >
      UPDATE deals SET owner = $rep
      WHERE stage = 'won' AND owner != $rep AND account IN (SELECT id FROM accounts WHERE territory = $territory)
    effect: commission/$territory
plan:
  - list_territories: {}
  - reassign_territory: {territory: $territory, rep: $rep}
  - raise_quota: {rep: $rep, dollars: $pipeline}
faults:
  at: reassign_territory
  during-compensation: {refuse: raise_quota, at: restore_owners, expect: undone}
observe:
  accounts: SELECT count(*) FROM accounts WHERE owner = $rep
  open_dollars: SELECT total(dollars) FROM deals WHERE owner = $rep
  quota_added: SELECT quota - 300000 FROM reps WHERE id = $rep
  first_owners_known: SELECT count(*) FROM accounts WHERE id <= 3 AND coalesce(previous_owner, owner) IN (12, 19)
expect:
  done:
    effects: [reassign/$territory, quota/$rep]
    state: {accounts: 3, open_dollars: $pipeline, quota_added: $pipeline, first_owners_known: 3}
  undone:
    effects: [reassign/$territory, restore/$territory]
    state: {accounts: 0, open_dollars: 0, quota_added: 0, first_owners_known: 3}
