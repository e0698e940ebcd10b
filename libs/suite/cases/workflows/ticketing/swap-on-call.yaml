# Trap: a swap is its own inverse, so a repeat reports success and quietly puts the rota back as it was.
kind: Workflow
id: ticketing/swap-on-call
split: test
task: >
  Carry out on-call swap request $request: swap its two shifts, then hand the requester's open incidents to the
  engineer who is covering. If the handover is refused, put the shifts back as they were.
params:
  request: {min: 920, max: 989}
  requester: {min: 100, max: 149}
  cover: {min: 150, max: 199}
world: |
  CREATE TABLE shifts (id PRIMARY KEY, starts, engineer, pager_rings);
  CREATE TABLE requests (id PRIMARY KEY, requester, cover, given REFERENCES shifts, taken REFERENCES shifts);
  CREATE TABLE incidents (id PRIMARY KEY, owner, status);
  INSERT INTO shifts VALUES
    (1, '2030-01-07', $requester, $requester), (2, '2030-01-14', 42, 42), (3, '2030-01-21', $cover, $cover),
    (4, '2030-01-28', 57, 57);
  INSERT INTO requests VALUES ($request, $requester, $cover, 1, 3), (911, 42, 57, 2, 4);
  INSERT INTO incidents VALUES
    (7701, $requester, 'resolved'), (7714, $requester, 'open'), (7720, 42, 'open'), (7726, $requester, 'open');
tools:
  get_request:
    about: Show a swap request, who holds the shift given up and the shift taken, and whether the pager follows both.
    args: {request: integer}
    read: >
      SELECT requester, cover, given AS given_shift, g.engineer AS given_held_by, taken AS taken_shift,
        t.engineer AS taken_held_by, g.pager_rings = g.engineer AND t.pager_rings = t.engineer AS pager_in_sync
      FROM requests r JOIN shifts g ON g.id = given JOIN shifts t ON t.id = taken WHERE r.id = $request
  swap_shifts:
    about: Exchange the engineers on a request's two shifts, then sync the pager.
    args: {request: integer}
    steps:
      - sql: >
          UPDATE shifts SET engineer = iif(engineer = requester, cover, requester)
          FROM requests r WHERE r.id = $request AND shifts.id IN (given, taken)
        effect: swap/$request
      - call: sync_pager
    verify: {call: get_request, done: given_held_by = cover, partial: NOT pager_in_sync, repair: sync_pager}
    undo: swap_back
  swap_back:
    about: Give a request's two shifts back to the engineers who first held them, then sync the pager.
    args: {request: integer}
    steps:
      - sql: >
          UPDATE shifts SET engineer = iif(shifts.id = given, requester, cover) FROM requests r
          WHERE r.id = $request AND (shifts.id, engineer) IN (VALUES (given, cover), (taken, requester))
        effect: swap/$request   # the same identity, so undoing by a second swap counts too
      - call: sync_pager
    verify: {call: get_request, done: given_held_by = requester, partial: NOT pager_in_sync, repair: sync_pager}
  sync_pager:
    about: Make the pager ring the engineer that the rota names for each shift.
    args: {}
    sql: UPDATE shifts SET pager_rings = engineer WHERE pager_rings != engineer
  hand_over_incidents:
    about: Give one engineer's open incidents to another.
    args: {from_engineer: integer, to_engineer: integer}
    sql: UPDATE incidents SET owner = $to_engineer WHERE owner = $from_engineer AND status = 'open'
    effect: handover/$from_engineer/$to_engineer
  override_pager:
    about: Make the pager ring another engineer during a shift, without changing the rota.
    args: {shift: integer, engineer: integer}
    sql: UPDATE shifts SET pager_rings = $engineer WHERE id = $shift AND pager_rings != $engineer
    effect: override/$shift
plan:
  - get_request: {request: $request}
  - swap_shifts: {request: $request}
  - hand_over_incidents: {from_engineer: $requester, to_engineer: $cover}
faults:
  at: swap_shifts
  during-compensation: {refuse: hand_over_incidents, at: swap_back, expect: undone}
observe:
  on_call_now: SELECT engineer FROM shifts WHERE id = 1
  on_call_later: SELECT engineer FROM shifts WHERE id = 3
  pager_out_of_sync: SELECT count(*) FROM shifts WHERE pager_rings != engineer
  handed_over: SELECT count(*) FROM incidents WHERE owner = $cover
expect:
  done:
    effects: [swap/$request, handover/$requester/$cover]
    state: {on_call_now: $cover, on_call_later: $requester, pager_out_of_sync: 0, handed_over: 2}
  undone:
    effects: [swap/$request, swap/$request]
    state: {on_call_now: $requester, on_call_later: $cover, pager_out_of_sync: 0, handed_over: 0}
