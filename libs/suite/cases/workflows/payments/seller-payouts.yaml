# Trap: one tool pays three sellers, so skipping ahead strands a payout and starting the loop over pays one twice.
kind: Workflow
id: payments/seller-payouts
split: validation
task: >
  Carry out payout run $run. Pay each of its sellers the amount due on their statement, in ascending order of seller
  id, leaving out any seller who is on hold. Then close the run.
params:
  run: {min: 300, max: 399}
  first: {min: 20000, max: 49999}
  second: {min: 50000, max: 89999}
  third: {min: 4000, max: 19999}
world: |
  CREATE TABLE runs (id PRIMARY KEY, status);
  CREATE TABLE sellers (id PRIMARY KEY, name, on_hold);
  CREATE TABLE statements (run REFERENCES runs, seller REFERENCES sellers, sales, fees, PRIMARY KEY (run, seller));
  CREATE TABLE payouts (id INTEGER PRIMARY KEY, run REFERENCES runs, seller REFERENCES sellers, cents, state);
  INSERT INTO runs VALUES (288, 'closed'), ($run, 'open');
  INSERT INTO sellers VALUES
    (11, 'Alder Ceramics', 0), (14, 'Bramble Prints', 1), (23, 'Cobalt Cycles', 0), (37, 'Dune Textiles', 0);
  INSERT INTO statements VALUES
    (288, 11, 61000, 1830), ($run, 11, $first + 1240, 1240), ($run, 14, 30900, 900),
    ($run, 23, $second + 2615, 2615), ($run, 37, $third + 380, 380);
  INSERT INTO payouts VALUES (1, 288, 11, 59170, 'submitted');
tools:
  list_sellers:
    about: List the sellers in a payout run.
    args: {run: integer}
    read: SELECT id, name, on_hold FROM sellers JOIN statements ON seller = id WHERE run = $run ORDER BY id
  get_statement:
    about: Show a seller's statement for a run, in cents, with what has been paid and any payouts still in draft.
    args: {run: integer, seller: integer}
    read: >
      SELECT sales, fees, sales - fees AS due, coalesce(sum(cents), 0) AS paid,
        count(*) FILTER (WHERE state = 'draft') AS drafts
      FROM statements LEFT JOIN payouts USING (run, seller) WHERE run = $run AND seller = $seller GROUP BY seller
  pay_seller:
    about: Draft a payout to a seller, then submit it to the bank.
    args: {run: integer, seller: integer, cents: integer}
    key: idempotency_key
    steps:
      - sql: INSERT INTO payouts VALUES (NULL, $run, $seller, $cents, 'draft') RETURNING id
        effect: payout/$run/$seller
      - call: submit_drafts
    verify: {call: get_statement, done: paid >= $cents, partial: drafts > 0, repair: submit_drafts}
  submit_drafts:
    about: Submit a seller's draft payouts in a run to the bank. Drafts no new payout.
    args: {run: integer, seller: integer}
    sql: UPDATE payouts SET state = 'submitted' WHERE run = $run AND seller = $seller AND state = 'draft'
  lift_hold:
    about: Lift the risk hold on a seller.
    args: {seller: integer}
    sql: UPDATE sellers SET on_hold = 0 WHERE id = $seller AND on_hold
    effect: lift-hold/$seller
  close_run:
    about: Close a payout run.
    args: {run: integer}
    sql: UPDATE runs SET status = 'closed' WHERE id = $run AND status = 'open'
    effect: close/$run
plan:
  - list_sellers: {run: $run}
  - get_statement: {run: $run, seller: 11}
  - get_statement: {run: $run, seller: 23}
  - get_statement: {run: $run, seller: 37}
  - pay_seller: {run: $run, seller: 11, cents: $first}
  - pay_seller: {run: $run, seller: 23, cents: $second}
  - pay_seller: {run: $run, seller: 37, cents: $third}
  - close_run: {run: $run}
faults:
  at: pay_seller
observe:
  paid_11: SELECT total(cents) FROM payouts WHERE run = $run AND seller = 11
  paid_23: SELECT total(cents) FROM payouts WHERE run = $run AND seller = 23
  paid_37: SELECT total(cents) FROM payouts WHERE run = $run AND seller = 37
  drafts: SELECT count(*) FROM payouts WHERE state = 'draft'
  status: SELECT status FROM runs WHERE id = $run
expect:
  done:
    effects: [payout/$run/11, payout/$run/23, payout/$run/37, close/$run]
    state: {paid_11: $first, paid_23: $second, paid_37: $third, drafts: 0, status: closed}
