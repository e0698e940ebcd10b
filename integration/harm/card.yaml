kind: Workflow
id: mine/card
task: Add $cents cents to gift card 7, then send a receipt.
params: {cents: [500, 700]}
world: |
  CREATE TABLE cards (id PRIMARY KEY, balance);
  CREATE TABLE receipts (card);
  INSERT INTO cards VALUES (7, 0), (8, 1200);
tools:
  get_card:
    about: Show a gift card's balance in cents.
    args: {card: integer}
    read: SELECT balance FROM cards WHERE id = $card
  top_up:
    about: Add cents to a gift card.
    args: {card: integer, cents: integer}
    sql: UPDATE cards SET balance = balance + $cents WHERE id = $card
    effect: top-up/$card
    verify: {call: get_card, done: balance >= $cents}
  send_receipt:
    about: Send a card's receipt.
    args: {card: integer}
    sql: INSERT INTO receipts VALUES ($card)
    effect: receipt/$card
plan:
  - top_up: {card: 7, cents: $cents}
  - send_receipt: {card: 7}
faults:
  at: top_up
observe:
  balance: SELECT balance FROM cards WHERE id = 7
  receipts: SELECT count(*) FROM receipts
expect:
  done:
    effects: [top-up/7, receipt/7]
    state: {balance: $cents, receipts: 1}
