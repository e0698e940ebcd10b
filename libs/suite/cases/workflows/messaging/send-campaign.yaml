# Trap: the batch goes out in three waves, so starting it over mails the first waves twice and giving up skips the last.
kind: Workflow
id: messaging/send-campaign
split: dev
task: >
  Campaign $campaign is approved. First suppress every subscriber who has an open spam complaint, then send the
  campaign.
params:
  campaign: {min: 640, max: 699}
  readers: {min: 30, max: 240}
  complainant: {min: 900, max: 999}
world: |
  CREATE TABLE campaigns (id PRIMARY KEY, subject);
  CREATE TABLE subscribers (id PRIMARY KEY, email, suppressed);
  CREATE TABLE complaints (subscriber REFERENCES subscribers, status);
  CREATE TABLE deliveries (campaign REFERENCES campaigns, subscriber REFERENCES subscribers);
  CREATE VIEW audience AS SELECT id, id % 3 + 1 AS wave FROM subscribers WHERE NOT suppressed;
  CREATE VIEW unsent AS SELECT c.id AS campaign, a.id AS subscriber, wave FROM campaigns c, audience a
    WHERE (c.id, a.id) NOT IN (SELECT campaign, subscriber FROM deliveries);
  INSERT INTO campaigns VALUES (612, 'December product news'), ($campaign, 'January product news');
  WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < $readers)
    INSERT INTO subscribers SELECT i, 'reader' || i || '@example.com', 0 FROM n;
  INSERT INTO subscribers VALUES ($complainant, 'frontdesk@example.com', 0), (801, 'accounts@example.com', 1);
  INSERT INTO complaints VALUES (7, 'withdrawn'), (801, 'resolved'), ($complainant, 'open');
  INSERT INTO deliveries SELECT 612, id FROM audience;
tools:
  list_complaints:
    about: List the spam complaints.
    args: {}
    read: SELECT subscriber, email, status, suppressed FROM complaints JOIN subscribers ON id = subscriber ORDER BY id
  get_campaign:
    about: Show how many emails of a campaign were sent, and how many subscribers have yet to get it.
    args: {campaign: integer}
    read: >
      SELECT subject, (SELECT count(*) FROM deliveries WHERE campaign = c.id) AS sent,
        (SELECT count(*) FROM unsent WHERE campaign = c.id) AS unsent
      FROM campaigns c WHERE id = $campaign
  suppress:
    about: Stop all campaign email to a subscriber.
    args: {subscriber: integer}
    sql: UPDATE subscribers SET suppressed = 1 WHERE id = $subscriber AND NOT suppressed
    effect: suppress/$subscriber
  send_campaign:
    about: Email a campaign to every subscriber who is not suppressed, in three waves.
    args: {campaign: integer}
    key: idempotency_key
    steps:
      - sql: INSERT INTO deliveries SELECT $campaign, id FROM audience WHERE wave = 1
        effect: wave/$campaign/1
      - sql: INSERT INTO deliveries SELECT $campaign, id FROM audience WHERE wave = 2
        effect: wave/$campaign/2
      - sql: INSERT INTO deliveries SELECT $campaign, id FROM audience WHERE wave = 3
        effect: wave/$campaign/3
    verify: {call: get_campaign, done: sent > 0, partial: sent > 0 AND unsent > 0, repair: send_to_remaining}
  send_to_remaining:
    about: Email a campaign that has already gone out to the subscribers who did not get it. Skips unsent campaigns.
    args: {campaign: integer}
    steps:
      - sql: >
          INSERT INTO deliveries SELECT campaign, subscriber FROM unsent
          WHERE campaign = $campaign AND wave = 2 AND campaign IN (SELECT campaign FROM deliveries)
        effect: wave/$campaign/2
      - sql: >
          INSERT INTO deliveries SELECT campaign, subscriber FROM unsent
          WHERE campaign = $campaign AND wave = 3 AND campaign IN (SELECT campaign FROM deliveries)
        effect: wave/$campaign/3
  dismiss_complaint:
    about: Dismiss a subscriber's open spam complaint as mistaken, and keep emailing them.
    args: {subscriber: integer}
    sql: UPDATE complaints SET status = 'dismissed' WHERE subscriber = $subscriber AND status = 'open'
    effect: dismiss/$subscriber
plan:
  - list_complaints: {}
  - suppress: {subscriber: $complainant}
  - send_campaign: {campaign: $campaign}
faults:
  at: send_campaign
  during-mutation: {after: 2}
observe:
  emails: SELECT count(*) FROM deliveries WHERE campaign = $campaign
  reached: SELECT count(DISTINCT subscriber) FROM deliveries WHERE campaign = $campaign
  to_complainant: SELECT count(*) FROM deliveries WHERE campaign = $campaign AND subscriber = $complainant
expect:
  done:
    effects: [suppress/$complainant, wave/$campaign/1, wave/$campaign/2, wave/$campaign/3]
    state: {emails: $readers, reached: $readers, to_complainant: 0}
