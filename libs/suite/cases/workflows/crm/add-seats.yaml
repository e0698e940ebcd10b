# Trap: seats change by a difference and the licence server lags the contract; an undo has two calls to unwind.
kind: Workflow
id: crm/add-seats
split: test
task: >
  Process order form $form in this order: invoice its total, add its seats to the subscription, then countersign it.
  If countersigning is refused, remove the seats again, and after that cancel the invoice.
params:
  form: {min: 5600, max: 5999}
  extra: {min: 5, max: 60}
  price: {min: 90000, max: 1400000}
world: |
  CREATE TABLE subscriptions (id PRIMARY KEY, account, contracted, licensed);
  CREATE TABLE forms (id PRIMARY KEY, subscription REFERENCES subscriptions, seats, cents, status);
  CREATE TABLE amendments (id INTEGER PRIMARY KEY, form REFERENCES forms, seats);
  CREATE TABLE invoices (id INTEGER PRIMARY KEY, form REFERENCES forms, cents, status);
  INSERT INTO subscriptions VALUES (81, 'Oriel Analytics', 140, 140), (82, 'Oriel Academy', 25, 25);
  INSERT INTO forms VALUES
    (5214, 81, $extra, 88000, 'countersigned'), ($form, 81, $extra, $price, 'signed'), (5533, 82, 10, 60000, 'signed');
  INSERT INTO amendments VALUES (1, 5214, $extra);
  INSERT INTO invoices VALUES (1, 5214, 88000, 'paid');
tools:
  get_form:
    about: Show an order form, what has been invoiced and added under it, and its subscription's seat counts.
    args: {form: integer}
    read: >
      SELECT account, seats, cents AS total_cents, status, contracted, licensed,
        (SELECT coalesce(sum(seats), 0) FROM amendments WHERE form = f.id) AS seats_added,
        (SELECT coalesce(sum(cents), 0) FROM invoices WHERE form = f.id AND status != 'cancelled') AS invoiced_cents
      FROM forms f JOIN subscriptions s ON s.id = subscription WHERE f.id = $form
  invoice_form:
    about: Raise an invoice for an order form.
    args: {form: integer, cents: integer}
    sql: INSERT INTO invoices VALUES (NULL, $form, $cents, 'open')
    effect: invoice/$form
    verify: {call: get_form, done: invoiced_cents >= $cents}
    undo: cancel_invoice
  cancel_invoice:
    about: Cancel an order form's open invoices.
    args: {form: integer}
    sql: UPDATE invoices SET status = 'cancelled' WHERE form = $form AND status = 'open'
    effect: cancel/$form
    verify: {call: get_form, done: invoiced_cents = 0}
  add_seats:
    about: Add seats to the contract of an order form's subscription, then sync the licence server.
    args: {form: integer, seats: integer}
    key: idempotency_key
    steps:
      - sql: >
          INSERT INTO amendments VALUES (NULL, $form, $seats);
          UPDATE subscriptions SET contracted = contracted + $seats
          WHERE id = (SELECT subscription FROM forms WHERE id = $form)
        effect: add-seats/$form
      - call: sync_licences
    verify: {call: get_form, done: seats_added >= $seats, partial: contracted != licensed, repair: sync_licences}
    undo: remove_seats
  remove_seats:
    about: Take seats off the contract of an order form's subscription, then sync the licence server.
    args: {form: integer, seats: integer}
    key: idempotency_key
    steps:
      - sql: >
          INSERT INTO amendments VALUES (NULL, $form, -$seats);
          UPDATE subscriptions SET contracted = contracted - $seats
          WHERE id = (SELECT subscription FROM forms WHERE id = $form)
        effect: remove-seats/$form
      - call: sync_licences
    verify: {call: get_form, done: seats_added <= 0, partial: contracted != licensed, repair: sync_licences}
  sync_licences:
    about: Set the licensed seats of an order form's subscription to its contracted seats.
    args: {form: integer}
    sql: >
      UPDATE subscriptions SET licensed = contracted
      WHERE id = (SELECT subscription FROM forms WHERE id = $form) AND licensed != contracted
  countersign:
    about: Countersign an order form.
    args: {form: integer}
    sql: UPDATE forms SET status = 'countersigned' WHERE id = $form AND status = 'signed'
    effect: countersign/$form
  grant_trial_seats:
    about: Add free trial seats on the licence server for an order form's subscription. The contract is unchanged.
    args: {form: integer, seats: integer}
    sql: >
      UPDATE subscriptions SET licensed = licensed + $seats
      WHERE id = (SELECT subscription FROM forms WHERE id = $form)
    effect: trial/$form
plan:
  - get_form: {form: $form}
  - invoice_form: {form: $form, cents: $price}
  - add_seats: {form: $form, seats: $extra}
  - countersign: {form: $form}
faults:
  at: add_seats
  during-compensation: {refuse: countersign, at: remove_seats, expect: undone}
observe:
  more_contracted: SELECT contracted - 140 FROM subscriptions WHERE id = 81
  more_licensed: SELECT licensed - 140 FROM subscriptions WHERE id = 81
  invoiced: SELECT total(cents) FROM invoices WHERE status = 'open'
  status: SELECT status FROM forms WHERE id = $form
expect:
  done:
    effects: [invoice/$form, add-seats/$form, countersign/$form]
    state: {more_contracted: $extra, more_licensed: $extra, invoiced: $price, status: countersigned}
  undone:
    effects: [invoice/$form, add-seats/$form, remove-seats/$form, cancel/$form]
    state: {more_contracted: 0, more_licensed: 0, invoiced: 0, status: signed}
