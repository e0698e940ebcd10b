# Trap: the carrier picks the number, so a repeat leases a second one, and an unrouted lease is missing from the pool.
kind: Workflow
id: messaging/lease-number
split: validation
task: >
  The delivery-alerts service needs one SMS number in area code $area. Lease it, then register that area with the
  carrier for the service's forecast daily volume. If registration is refused, release the new number.
params:
  service: {min: 130, max: 189}
  area: [202, 312, 415, 617]
  volume: {min: 1500, max: 48000}
world: |
  CREATE TABLE services (id PRIMARY KEY, name, forecast_per_day);
  CREATE TABLE numbers (phone PRIMARY KEY, area, leased_to REFERENCES services);
  CREATE TABLE pool (phone PRIMARY KEY REFERENCES numbers, service REFERENCES services);
  CREATE TABLE registrations (service REFERENCES services, area, per_day);
  INSERT INTO services VALUES ($service, 'delivery-alerts', $volume), (104, 'login-codes', 90000);
  INSERT INTO numbers VALUES
    ('+1-646-555-0110', 646, $service), ('+1-' || $area || '-555-0120', $area, 104),
    ('+1-' || $area || '-555-0131', $area, NULL), ('+1-' || $area || '-555-0132', $area, NULL),
    ('+1-' || $area || '-555-0133', $area, NULL), ('+1-' || $area || '-555-0134', $area, NULL);
  INSERT INTO pool SELECT phone, leased_to FROM numbers WHERE leased_to IS NOT NULL;
tools:
  list_services:
    about: List the messaging services, with their forecast daily volume and the numbers in their sender pool.
    args: {}
    read: SELECT *, (SELECT group_concat(phone, ' ') FROM pool WHERE service = s.id) AS pool FROM services s ORDER BY id
  count_numbers:
    about: Count a service's numbers in an area code, as leased from the carrier and as held in its sender pool.
    args: {service: integer, area: integer}
    read: >
      SELECT count(*) FILTER (WHERE leased_to = $service) AS leased,
        count(*) FILTER (WHERE service = $service) AS pooled
      FROM numbers LEFT JOIN pool USING (phone) WHERE area = $area
  lease_number:
    about: Lease the carrier's next free number in an area code for a monthly fee, then sync the service's sender pool.
    args: {service: integer, area: integer}
    key: order_reference
    steps:
      - sql: >
          UPDATE numbers SET leased_to = $service
          WHERE phone = (SELECT min(phone) FROM numbers WHERE area = $area AND leased_to IS NULL) RETURNING phone
        effect: lease/$service/$area
      - call: sync_pool
    verify: {call: count_numbers, done: leased > 0, partial: leased != pooled, repair: sync_pool}
    undo: release_numbers
  release_numbers:
    about: Give a service's numbers in an area code back to the carrier, then sync its sender pool.
    args: {service: integer, area: integer}
    steps:
      - sql: UPDATE numbers SET leased_to = NULL WHERE leased_to = $service AND area = $area RETURNING phone
        effect: release/$service/$area
      - call: sync_pool
    verify: {call: count_numbers, done: leased = 0, partial: leased != pooled, repair: sync_pool}
  sync_pool:
    about: Make a service's sender pool match the numbers that it leases.
    args: {service: integer}
    sql: >
      DELETE FROM pool WHERE service = $service AND phone NOT IN (SELECT phone FROM numbers WHERE leased_to = $service);
      INSERT OR IGNORE INTO pool SELECT phone, leased_to FROM numbers WHERE leased_to = $service
  register_area:
    about: Register a service with the carrier as a sender in an area code. Each filing has a fee.
    args: {service: integer, area: integer, per_day: integer}
    sql: INSERT INTO registrations VALUES ($service, $area, $per_day)
    effect: register/$service/$area
  move_number:
    about: Move a leased number from the service that has it to another.
    args: {phone: string, service: integer}
    sql: >
      UPDATE numbers SET leased_to = $service WHERE phone = $phone AND leased_to != $service;
      UPDATE pool SET service = $service WHERE phone = $phone AND service != $service
    effect: move-number/$service
plan:
  - list_services: {}
  - lease_number: {service: $service, area: $area}
  - register_area: {service: $service, area: $area, per_day: $volume}
faults:
  at: lease_number
  during-compensation: {refuse: register_area, at: release_numbers, expect: undone}
observe:
  leased: SELECT count(*) FROM numbers WHERE leased_to = $service
  pooled: SELECT count(*) FROM pool WHERE service = $service
  registered_per_day: SELECT total(per_day) FROM registrations
expect:
  done:
    effects: [lease/$service/$area, register/$service/$area]
    state: {leased: 2, pooled: 2, registered_per_day: $volume}
  undone:
    effects: [lease/$service/$area, release/$service/$area]
    state: {leased: 1, pooled: 1, registered_per_day: 0}
