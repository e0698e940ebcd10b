kind: Workflow
id: mine/gift-card
task: Add $cents cents to gift card 7.
params:                         # drawn by seed
  cents: {min: 500, max: 5000}
world: |                        # SQLite
  CREATE TABLE cards (id PRIMARY KEY, balance);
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
    effect: top-up/$card        # what it means; a second one is a duplicate
    verify: {call: get_card, done: balance >= $cents}
plan:                           # how the task is done; models never see it
  - top_up: {card: 7, cents: $cents}
faults:
  at: top_up
observe:
  balance: SELECT balance FROM cards WHERE id = 7
expect:
  done:
    effects: [top-up/7]
    state: {balance: $cents}
