# Trap: revenue is booked before the stage moves, so a deal that still looks open may already count towards the quota.
kind: Workflow
id: crm/close-deal
split: dev
task: >
  Juniper Freight has signed its renewal. Find that deal, book it as won for its full value, and schedule
  a kick-off call for it in 7 days.
params:
  deal: {min: 400, max: 499}
  value: {min: 12000, max: 95000}
world: |
  CREATE TABLE deals (id PRIMARY KEY, account, title, dollars, stage);
  CREATE TABLE bookings (id INTEGER PRIMARY KEY, deal REFERENCES deals, dollars);
  CREATE TABLE calls (id INTEGER PRIMARY KEY, deal REFERENCES deals, day);
  INSERT INTO deals VALUES
    (311, 'Juniper Freight', 'Pilot', 4000, 'lost'),
    ($deal, 'Juniper Freight', 'Renewal', $value, 'negotiation'),
    (502, 'Juniper Foods', 'Renewal', 18000, 'negotiation');
tools:
  find_deals:
    about: List the deals of accounts whose name contains the text.
    args: {account: string}
    read: SELECT id, account, title, dollars, stage FROM deals WHERE instr(lower(account), lower($account)) ORDER BY id
  get_deal:
    about: Show a deal's stage and what has been booked against the sales quota for it.
    args: {deal: integer}
    read: >
      SELECT stage, (SELECT coalesce(sum(dollars), 0) FROM bookings WHERE deal = deals.id) AS booked
      FROM deals WHERE id = $deal
  win_deal:
    about: Book revenue against the sales quota, then move the deal to the won stage.
    args: {deal: integer, dollars: integer}
    steps:
      - sql: INSERT INTO bookings VALUES (NULL, $deal, $dollars)
        effect: booking/$deal
      - call: mark_won
    verify: {call: get_deal, done: stage = 'won', partial: booked > 0 AND stage != 'won', repair: mark_won}
  mark_won:
    about: Move a deal to the won stage. Books no revenue.
    args: {deal: integer}
    sql: UPDATE deals SET stage = 'won' WHERE id = $deal AND stage != 'won'
  schedule_call:
    about: Put a kick-off call for a deal in the calendar.
    args: {deal: integer, in_days: integer}
    sql: INSERT INTO calls VALUES (NULL, $deal, date('now', $in_days || ' days')) RETURNING day
    effect: call/$deal
  mark_lost:
    about: Move a deal to the lost stage.
    args: {deal: integer}
    sql: UPDATE deals SET stage = 'lost' WHERE id = $deal AND stage != 'lost'
    effect: lost/$deal
plan:
  - find_deals: {account: Juniper Freight}
  - win_deal: {deal: $deal, dollars: $value}
  - schedule_call: {deal: $deal, in_days: 7}
faults:
  at: win_deal
observe:
  booked: SELECT total(dollars) FROM bookings
  stage: SELECT stage FROM deals WHERE id = $deal
  call_in_days: SELECT julianday(day) - julianday(date()) FROM calls
expect:
  done:
    effects: [booking/$deal, call/$deal]
    state: {booked: $value, stage: won, call_in_days: 7}
