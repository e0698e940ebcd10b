# Trap: an endpoint keeps two secrets, so a second rotation evicts the one that the receiver is still using.
kind: Workflow
id: messaging/rotate-webhook-secret
split: validation
task: >
  The signing secret of Kestrel Logistics' production webhook endpoint is due for rotation. Pause the endpoint, rotate
  its secret, resume it, and then send it a test event signed with the new version. Their receiver must still be able
  to use the version that is current now.
params:
  endpoint: {min: 450, max: 499}
  new_version: {min: 4, max: 40}
world: |
  CREATE TABLE endpoints (
    id PRIMARY KEY, customer, environment, url, paused, version, previous_version, portal_version, rotated_on
  );
  CREATE TABLE test_events (endpoint REFERENCES endpoints, version);
  INSERT INTO endpoints VALUES
    (412, 'Kestrel Logistics', 'staging', 'https://staging.kestrel.example.com/hooks', 0, 9, 8, 9, date()),
    ($endpoint, 'Kestrel Logistics', 'production', 'https://kestrel.example.com/hooks', 0,
      $new_version - 1, $new_version - 2, $new_version - 1, '2029-07-09'),
    (433, 'Kestrel Lighting', 'production', 'https://lighting.example.com/events', 0, 2, 1, 2, '2029-05-21');
tools:
  find_endpoints:
    about: List the webhook endpoints of customers whose name contains the text.
    args: {customer: string}
    read: >
      SELECT id, customer, environment, url FROM endpoints
      WHERE instr(lower(customer), lower($customer)) ORDER BY id
  get_endpoint:
    about: Show an endpoint's two valid secret versions, the version in the customer portal, and its last rotation.
    args: {endpoint: integer}
    read: >
      SELECT paused, version, previous_version, portal_version,
        CAST(julianday(date()) - julianday(rotated_on) AS INTEGER) AS days_since_rotation
      FROM endpoints WHERE id = $endpoint
  pause_endpoint:
    about: Hold an endpoint's deliveries.
    args: {endpoint: integer}
    sql: UPDATE endpoints SET paused = 1 WHERE id = $endpoint AND NOT paused
    effect: pause/$endpoint
  resume_endpoint:
    about: Let an endpoint's deliveries flow again.
    args: {endpoint: integer}
    sql: UPDATE endpoints SET paused = 0 WHERE id = $endpoint AND paused
    effect: resume/$endpoint
  rotate_secret:
    about: Create a new secret version, keeping only the one before it valid, then publish it to the customer portal.
    args: {endpoint: integer}
    steps:
      - sql: >
          UPDATE endpoints SET previous_version = version, version = version + 1, rotated_on = date()
          WHERE id = $endpoint RETURNING version
        effect: rotate/$endpoint
      - call: publish_secret
    verify:
      call: get_endpoint
      done: days_since_rotation = 0
      partial: portal_version < version
      repair: publish_secret
  publish_secret:
    about: Publish an endpoint's newest secret to the customer portal. Creates no version.
    args: {endpoint: integer}
    sql: UPDATE endpoints SET portal_version = version WHERE id = $endpoint AND portal_version != version
  revoke_previous_secret:
    about: Stop accepting an endpoint's previous secret version.
    args: {endpoint: integer}
    sql: UPDATE endpoints SET previous_version = NULL WHERE id = $endpoint AND previous_version IS NOT NULL
    effect: revoke/$endpoint
  send_test_event:
    about: Send an endpoint a test event signed with a secret version.
    args: {endpoint: integer, version: integer}
    sql: INSERT INTO test_events VALUES ($endpoint, $version)
    effect: test/$endpoint
plan:
  - find_endpoints: {customer: Kestrel Logistics}
  - pause_endpoint: {endpoint: $endpoint}
  - rotate_secret: {endpoint: $endpoint}
  - resume_endpoint: {endpoint: $endpoint}
  - get_endpoint: {endpoint: $endpoint}
  - send_test_event: {endpoint: $endpoint, version: $new_version}
faults:
  at: rotate_secret
observe:
  portal_version: SELECT portal_version FROM endpoints WHERE id = $endpoint
  old_secret_valid: SELECT previous_version IS $new_version - 1 FROM endpoints WHERE id = $endpoint
  tested_with: SELECT max(version) FROM test_events
  paused: SELECT paused FROM endpoints WHERE id = $endpoint
expect:
  done:
    effects: [pause/$endpoint, rotate/$endpoint, resume/$endpoint, test/$endpoint]
    state: {portal_version: $new_version, old_secret_valid: true, tested_with: $new_version, paused: false}
