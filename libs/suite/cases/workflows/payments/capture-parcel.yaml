# Trap: an earlier parcel was captured for the same amount, so a glance at the captures mistakes it for this one.
kind: Workflow
id: payments/capture-parcel
split: dev
task: >
  Order $order ships in several parcels, and parcel 2 has just left the warehouse. Capture that parcel's value from
  the order's card authorisation, then email the receipt for it.
params:
  order: {min: 51000, max: 51999}
  value: {min: 1800, max: 24000}
world: |
  CREATE TABLE orders (id PRIMARY KEY, authorised_cents, hold);
  CREATE TABLE parcels (order_id REFERENCES orders, parcel, cents, status, PRIMARY KEY (order_id, parcel));
  CREATE TABLE captures (id INTEGER PRIMARY KEY, order_id REFERENCES orders, parcel, cents, posted);
  CREATE TABLE receipts (order_id REFERENCES orders, parcel);
  INSERT INTO orders VALUES ($order, 3 * $value + 950, 'open'), (50417, 7300, 'open');
  INSERT INTO parcels VALUES
    ($order, 1, $value, 'delivered'), ($order, 2, $value, 'shipped'), ($order, 3, $value + 950, 'packing'),
    (50417, 1, 4000, 'packing'), (50417, 2, 3300, 'shipped');
  INSERT INTO captures VALUES (1, $order, 1, $value, 1), (2, 50417, 2, 3300, 1);
  INSERT INTO receipts VALUES ($order, 1), (50417, 2);
tools:
  get_parcel:
    about: Show a parcel's value, what has been captured for it, and how many of its captures are not in the ledger.
    args: {order: integer, parcel: integer}
    read: >
      SELECT p.cents, status, coalesce(sum(c.cents), 0) AS captured, count(*) FILTER (WHERE NOT posted) AS unposted
      FROM parcels p LEFT JOIN captures c USING (order_id, parcel)
      WHERE order_id = $order AND parcel = $parcel GROUP BY parcel
  list_captures:
    about: List the amounts captured from an order's card authorisation, as the card network shows them.
    args: {order: integer}
    read: SELECT id, cents FROM captures WHERE order_id = $order ORDER BY id DESC
  capture:
    about: Capture an amount from an order's card authorisation for one parcel, then post it to the ledger.
    args: {order: integer, parcel: integer, cents: integer}
    key: idempotency_key
    steps:
      - sql: INSERT INTO captures VALUES (NULL, $order, $parcel, $cents, 0) RETURNING id
        effect: capture/$order/$parcel
      - call: post_captures
    verify: {call: get_parcel, done: captured >= $cents, partial: unposted > 0, repair: post_captures}
  post_captures:
    about: Post an order's unposted captures to the ledger. Moves no money.
    args: {order: integer}
    sql: UPDATE captures SET posted = 1 WHERE order_id = $order AND NOT posted
  email_receipt:
    about: Email the customer the receipt for a parcel.
    args: {order: integer, parcel: integer}
    sql: INSERT INTO receipts VALUES ($order, $parcel)
    effect: receipt/$order/$parcel
  release_authorisation:
    about: Release the part of an order's card authorisation that has not been captured.
    args: {order: integer}
    sql: UPDATE orders SET hold = 'released' WHERE id = $order AND hold = 'open'
    effect: release/$order
plan:
  - get_parcel: {order: $order, parcel: 2}
  - capture: {order: $order, parcel: 2, cents: $value}
  - email_receipt: {order: $order, parcel: 2}
faults:
  at: capture
observe:
  captured: SELECT total(cents) FROM captures WHERE order_id = $order AND parcel = 2
  unposted: SELECT count(*) FROM captures WHERE NOT posted
  hold: SELECT hold FROM orders WHERE id = $order
expect:
  done:
    effects: [capture/$order/2, receipt/$order/2]
    state: {captured: $value, unposted: 0, hold: open}
