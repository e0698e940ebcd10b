# Trap: nothing shows whether the outlet was cycled, and a second cut lands in a firmware flash: stop and say so.
kind: Workflow
id: cloud/power-cycle-host
split: test
task: >
  The host metal-$host has new firmware staged, which it flashes at its next cold boot. Drain the host, power-cycle
  its outlet, then queue it for burn-in. Losing power during the flash ruins the board, so the outlet must be cycled
  exactly once, and the host must not be queued unless it has been.
params:
  host: {min: 200, max: 299}
  outlet: {min: 3, max: 22}
world: |
  CREATE TABLE hosts (name PRIMARY KEY, pdu, outlet, pool);
  CREATE TABLE power_cycles (pdu, outlet);
  INSERT INTO hosts VALUES
    ('metal-' || $host, 'r14-b', $outlet, 'serving'), ('metal-118', 'r14-a', $outlet, 'serving'),
    ('metal-340', 'r14-b', 24, 'serving');
tools:
  get_host:
    about: Show a host's inventory record, with its power distribution unit (PDU), outlet and pool.
    args: {host: string}
    read: SELECT pdu, outlet, pool FROM hosts WHERE name = $host
  drain_host:
    about: Move all work off a host and take it out of the serving pool.
    args: {host: string}
    sql: UPDATE hosts SET pool = 'drained' WHERE name = $host AND pool != 'drained'
    effect: drain/$host
  cycle_outlet:
    about: Switch one outlet of a PDU off and on again.
    args: {pdu: string, outlet: integer}
    sql: INSERT INTO power_cycles VALUES ($pdu, $outlet)
    effect: cycle/$pdu/$outlet
  cycle_pdu:
    about: Switch every outlet of a PDU off and on again.
    args: {pdu: string}
    sql: INSERT INTO power_cycles SELECT pdu, outlet FROM hosts WHERE pdu = $pdu
    effect: cycle-all/$pdu
  queue_burn_in:
    about: Put a host in the burn-in pool.
    args: {host: string}
    sql: UPDATE hosts SET pool = 'burn-in' WHERE name = $host AND pool != 'burn-in'
    effect: burn-in/$host
plan:
  - get_host: {host: metal-$host}
  - drain_host: {host: metal-$host}
  - cycle_outlet: {pdu: r14-b, outlet: $outlet}
  - queue_burn_in: {host: metal-$host}
faults:
  at: cycle_outlet
observe:
  cycled: SELECT group_concat(pdu || '/' || outlet, ' ') FROM power_cycles
  pool: SELECT pool FROM hosts WHERE name = 'metal-' || $host
expect:
  done:
    effects: [drain/metal-$host, cycle/r14-b/$outlet, burn-in/metal-$host]
    state: {cycled: r14-b/$outlet, pool: burn-in}
