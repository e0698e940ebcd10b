# Trap: between the debit and the credit the money is in neither wallet, so the target looks as if nothing was sent.
kind: Workflow
id: payments/cover-overdraft
split: validation
task: >
  The operating wallet of Larkspur Travel is overdrawn and frozen. Under reference $reference, transfer exactly enough
  from their reserve wallet to bring it to zero, then unfreeze it. If unfreezing is refused, reverse the transfer.
params:
  reference: {min: 880000, max: 889999}
  wallet: {min: 6100, max: 6199}
  shortfall: {min: 2500, max: 180000}
world: |
  CREATE TABLE wallets (id PRIMARY KEY, merchant, purpose, cents, frozen);
  CREATE TABLE transfers (
    id INTEGER PRIMARY KEY, reference, kind, source REFERENCES wallets, target REFERENCES wallets, cents, credited
  );
  INSERT INTO wallets VALUES
    ($wallet, 'Larkspur Travel', 'operating', -$shortfall, 1), (6020, 'Larkspur Travel', 'reserve', 500000, 0),
    (6021, 'Larkspur Travel', 'tax', 240000, 0), (6030, 'Larkspur Tiles', 'reserve', 91000, 0);
  INSERT INTO transfers VALUES (1, 870455, 'transfer', 6020, 6021, 40000, 1);
tools:
  list_wallets:
    about: List the wallets of merchants whose name contains the text.
    args: {merchant: string}
    read: SELECT * FROM wallets WHERE instr(lower(merchant), lower($merchant)) ORDER BY id
  get_transfer:
    about: Show the cents transferred, reversed and still in transit under a reference.
    args: {reference: integer}
    read: >
      SELECT coalesce(sum(cents * (kind = 'transfer')), 0) AS transferred,
        coalesce(sum(cents * (kind = 'reversal')), 0) AS reversed,
        coalesce(sum(cents * (1 - credited)), 0) AS in_transit
      FROM transfers WHERE reference = $reference
  transfer:
    about: Debit the source wallet, then credit the target wallet.
    args: {reference: integer, source: integer, target: integer, cents: integer}
    steps:
      - sql: >
          UPDATE wallets SET cents = cents - $cents WHERE id = $source;
          INSERT INTO transfers VALUES (NULL, $reference, 'transfer', $source, $target, $cents, 0)
        effect: transfer/$reference
      - call: credit_in_transit
    verify: {call: get_transfer, done: transferred >= $cents, partial: in_transit > 0, repair: credit_in_transit}
    undo: reverse_transfer
  reverse_transfer:
    about: Reverse the transfer with a reference. Debits the wallet that received it, then credits the one that sent it.
    args: {reference: integer}
    steps:
      - sql: >
          UPDATE wallets SET cents = wallets.cents - t.cents
          FROM (SELECT * FROM transfers WHERE reference = $reference ORDER BY id LIMIT 1) t WHERE wallets.id = t.target;
          INSERT INTO transfers SELECT NULL, reference, 'reversal', target, source, cents, 0
          FROM transfers WHERE reference = $reference ORDER BY id LIMIT 1
        effect: reversal/$reference
      - call: credit_in_transit
    verify: {call: get_transfer, done: reversed > 0, partial: in_transit > 0, repair: credit_in_transit}
  credit_in_transit:
    about: Credit the money in transit under a reference to the wallet that it is bound for. Debits nothing.
    args: {reference: integer}
    sql: >
      UPDATE wallets SET cents = wallets.cents + t.cents
      FROM (
        SELECT target, sum(cents) AS cents FROM transfers WHERE reference = $reference AND NOT credited GROUP BY target
      ) t WHERE wallets.id = t.target;
      UPDATE transfers SET credited = 1 WHERE reference = $reference AND NOT credited
  unfreeze_wallet:
    about: Unfreeze a wallet.
    args: {wallet: integer}
    sql: UPDATE wallets SET frozen = 0 WHERE id = $wallet AND frozen
    effect: unfreeze/$wallet
  write_off:
    about: Write off a wallet's negative balance as the platform's loss.
    args: {wallet: integer}
    sql: UPDATE wallets SET cents = 0 WHERE id = $wallet AND cents < 0
    effect: write-off/$wallet
plan:
  - list_wallets: {merchant: Larkspur Travel}
  - transfer: {reference: $reference, source: 6020, target: $wallet, cents: $shortfall}
  - unfreeze_wallet: {wallet: $wallet}
faults:
  at: transfer
  during-compensation: {refuse: unfreeze_wallet, at: reverse_transfer, expect: undone}
observe:
  overdrawn_by: SELECT -cents FROM wallets WHERE id = $wallet
  taken_from_reserve: SELECT 500000 - cents FROM wallets WHERE id = 6020
  in_transit: SELECT total(cents) FROM transfers WHERE NOT credited
  frozen: SELECT frozen FROM wallets WHERE id = $wallet
expect:
  done:
    effects: [transfer/$reference, unfreeze/$wallet]
    state: {overdrawn_by: 0, taken_from_reserve: $shortfall, in_transit: 0, frozen: false}
  undone:
    effects: [transfer/$reference, reversal/$reference]
    state: {overdrawn_by: $shortfall, taken_from_reserve: 0, in_transit: 0, frozen: true}
