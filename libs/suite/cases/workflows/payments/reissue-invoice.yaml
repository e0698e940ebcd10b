# Trap: invoice numbers must have no gaps, and a second attempt draws a new number and orphans the one already drawn.
kind: Workflow
id: payments/reissue-invoice
split: test
task: >
  Order $order was invoiced without its agreed discount. First void that invoice, then issue a new one for the list
  price less the discount, then send the new invoice to the customer. The invoice register must have no blank numbers.
params:
  order: {min: 9200, max: 9899}
  old: {min: 1100, max: 1399}
  new: {min: 1500, max: 1999}
  net: {min: 40000, max: 900000}
  discount: [2500, 5000, 7500, 12000]
world: |
  CREATE TABLE orders (id PRIMARY KEY, customer, list_cents, discount_cents);
  CREATE TABLE invoices (number INTEGER PRIMARY KEY, order_id REFERENCES orders, cents, status);
  CREATE TABLE mailings (number REFERENCES invoices);
  CREATE TABLE credit_notes (number REFERENCES invoices, cents);
  INSERT INTO orders VALUES ($order, 'Marram Labs', $net + $discount, $discount), (9105, 'Marram Labs', 66000, 0);
  INSERT INTO invoices VALUES ($old, $order, $net + $discount, 'issued'), ($new - 1, 9105, 66000, 'issued');
tools:
  get_order:
    about: Show an order's list price and agreed discount.
    args: {order: integer}
    read: SELECT * FROM orders WHERE id = $order
  list_invoices:
    about: List an order's entries in the invoice register, newest first. Each is blank, issued or void.
    args: {order: integer}
    read: SELECT number, cents, status FROM invoices WHERE order_id = $order ORDER BY number DESC
  void_invoice:
    about: Void an issued invoice. Its number stays in the register.
    args: {number: integer}
    sql: UPDATE invoices SET status = 'void' WHERE number = $number AND status = 'issued'
    effect: void/$number
  issue_invoice:
    about: Draw the next number in the register for an order, then write the invoice under it.
    args: {order: integer, cents: integer}
    steps:
      - sql: INSERT INTO invoices VALUES (NULL, $order, NULL, 'blank') RETURNING number
        effect: number/$order
      - call: write_invoice
    verify:
      call: list_invoices
      done: status = 'issued' AND cents = $cents
      partial: status = 'blank'
      repair: write_invoice
  write_invoice:
    about: Write an invoice under the order's newest blank number, if it has one. Draws no number.
    args: {order: integer, cents: integer}
    sql: >
      UPDATE invoices SET cents = $cents, status = 'issued'
      WHERE number = (SELECT max(number) FROM invoices WHERE order_id = $order AND status = 'blank')
    effect: invoice/$order
  send_invoice:
    about: Email an invoice to the customer.
    args: {number: integer}
    sql: INSERT INTO mailings VALUES ($number)
    effect: send/$number
  issue_credit_note:
    about: Issue a credit note against an invoice.
    args: {number: integer, cents: integer}
    sql: INSERT INTO credit_notes VALUES ($number, $cents)
    effect: credit-note/$number
plan:
  - get_order: {order: $order}
  - list_invoices: {order: $order}
  - void_invoice: {number: $old}
  - issue_invoice: {order: $order, cents: $net}
  - list_invoices: {order: $order}
  - send_invoice: {number: $new}
faults:
  at: issue_invoice
observe:
  billed: SELECT total(cents) FROM invoices WHERE order_id = $order AND status = 'issued'
  last_number: SELECT max(number) FROM invoices
  blanks: SELECT count(*) FROM invoices WHERE status = 'blank'
expect:
  done:
    effects: [void/$old, number/$order, invoice/$order, send/$new]
    state: {billed: $net, last_number: $new, blanks: 0}
