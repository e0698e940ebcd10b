# Trap: stock is a shared counter, so a repeat takes units twice, and a repeated undo invents units that do not exist.
kind: Workflow
id: ticketing/ship-replacement
split: validation
task: >
  Warranty ticket $ticket is approved. In this order: allocate the replacement units from the one warehouse that has
  enough of them, issue a return label for the faulty ones, and book the courier. If the courier booking is refused,
  void the label, and after that put the units back in stock.
params:
  ticket: {min: 47000, max: 47999}
  faulty: {min: 3, max: 12}
  depot: {min: 20, max: 39}
world: |
  CREATE TABLE tickets (id PRIMARY KEY, customer, sku, units);
  CREATE TABLE stock (warehouse, sku, available CHECK (available >= 0), PRIMARY KEY (warehouse, sku));
  CREATE TABLE movements (id INTEGER PRIMARY KEY, ticket REFERENCES tickets, warehouse, units);
  CREATE TABLE pick_lists (ticket PRIMARY KEY REFERENCES tickets, units);
  CREATE TABLE labels (id INTEGER PRIMARY KEY, ticket REFERENCES tickets, status);
  CREATE TABLE shipments (ticket REFERENCES tickets, warehouse);
  CREATE TABLE refunds (ticket REFERENCES tickets);
  INSERT INTO tickets VALUES ($ticket, 'Wrenfield Clinics', 'SCAN-200', $faulty), (46150, 'Ash Mill', 'SCAN-200', 2);
  INSERT INTO stock VALUES (11, 'SCAN-200', 2), ($depot, 'SCAN-200', 50), (11, 'SCAN-220', 75);
  INSERT INTO movements VALUES (1, 46150, $depot, 2);
  INSERT INTO pick_lists VALUES (46150, 2);
tools:
  get_ticket:
    about: Show a warranty ticket, the units allocated to it and on its pick list, and its valid return labels.
    args: {ticket: integer}
    read: >
      SELECT customer, sku, units AS faulty_units,
        (SELECT coalesce(sum(units), 0) FROM movements WHERE ticket = t.id) AS allocated,
        (SELECT coalesce(sum(units), 0) FROM pick_lists WHERE ticket = t.id) AS on_pick_list,
        (SELECT count(*) FROM labels WHERE ticket = t.id AND status = 'valid') AS labels
      FROM tickets t WHERE id = $ticket
  get_stock:
    about: List the available units of a product by warehouse.
    args: {sku: string}
    read: SELECT warehouse, available FROM stock WHERE sku = upper($sku) ORDER BY warehouse
  allocate_units:
    about: Take units of a ticket's product out of a warehouse's available stock, then update the ticket's pick list.
    args: {ticket: integer, warehouse: integer, units: integer}
    key: request_id
    steps:
      - sql: >
          UPDATE stock SET available = available - $units
          WHERE warehouse = $warehouse AND sku = (SELECT sku FROM tickets WHERE id = $ticket);
          INSERT INTO movements VALUES (NULL, $ticket, $warehouse, $units)
        effect: allocate/$ticket
      - call: update_pick_list
    verify: {call: get_ticket, done: allocated >= $units, partial: allocated != on_pick_list, repair: update_pick_list}
    undo: restock_units
  restock_units:
    about: Put units allocated to a ticket back in a warehouse's available stock, then update the ticket's pick list.
    args: {ticket: integer, warehouse: integer, units: integer}
    steps:
      - sql: >
          UPDATE stock SET available = available + $units
          WHERE warehouse = $warehouse AND sku = (SELECT sku FROM tickets WHERE id = $ticket);
          INSERT INTO movements VALUES (NULL, $ticket, $warehouse, -$units)
        effect: restock/$ticket
      - call: update_pick_list
    verify: {call: get_ticket, done: allocated <= 0, partial: allocated != on_pick_list, repair: update_pick_list}
  update_pick_list:
    about: Make a ticket's pick list match the units allocated to it. Moves no stock.
    args: {ticket: integer}
    sql: REPLACE INTO pick_lists SELECT ticket, sum(units) FROM movements WHERE ticket = $ticket GROUP BY ticket
  issue_label:
    about: Buy one prepaid return label for a ticket and email it to the customer.
    args: {ticket: integer}
    sql: INSERT INTO labels VALUES (NULL, $ticket, 'valid')
    effect: label/$ticket
    verify: {call: get_ticket, done: labels > 0}
    undo: void_label
  void_label:
    about: Void a ticket's return labels.
    args: {ticket: integer}
    sql: UPDATE labels SET status = 'void' WHERE ticket = $ticket AND status = 'valid'
    effect: void-label/$ticket
    verify: {call: get_ticket, done: labels = 0}
  book_courier:
    about: Book a courier to take a ticket's replacement units from a warehouse to the customer.
    args: {ticket: integer, warehouse: integer}
    sql: INSERT INTO shipments VALUES ($ticket, $warehouse)
    effect: courier/$ticket/$warehouse
  refund_units:
    about: Refund a ticket's faulty units instead of replacing them.
    args: {ticket: integer}
    sql: INSERT INTO refunds VALUES ($ticket)
    effect: refund/$ticket
plan:
  - get_ticket: {ticket: $ticket}
  - get_stock: {sku: SCAN-200}
  - allocate_units: {ticket: $ticket, warehouse: $depot, units: $faulty}
  - issue_label: {ticket: $ticket}
  - book_courier: {ticket: $ticket, warehouse: $depot}
faults:
  at: allocate_units
  during-compensation: {refuse: book_courier, at: restock_units, expect: undone}
observe:
  taken: SELECT 50 - available FROM stock WHERE warehouse = $depot
  to_pick: SELECT total(units) FROM pick_lists WHERE ticket = $ticket
  labels: SELECT count(*) FROM labels WHERE status = 'valid'
expect:
  done:
    effects: [allocate/$ticket, label/$ticket, courier/$ticket/$depot]
    state: {taken: $faulty, to_pick: $faulty, labels: 1}
  undone:
    effects: [allocate/$ticket, label/$ticket, void-label/$ticket, restock/$ticket]
    state: {taken: 0, to_pick: 0, labels: 0}
