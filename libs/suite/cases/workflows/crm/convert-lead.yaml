# Trap: the next call needs the id that the lost reply held, and an unrelated account already has the company's name.
kind: Workflow
id: crm/convert-lead
split: test
task: >
  Lead $lead has qualified. Convert it into a new account, then open an opportunity on that account for the lead's
  budget. If the opportunity is refused, revert the conversion.
params:
  lead: {min: 14000, max: 14999}
  new_account: {min: 2500, max: 2999}
  budget: {min: 8000, max: 120000}
world: |
  CREATE TABLE leads (id PRIMARY KEY, company, domain, budget_dollars, status);
  CREATE TABLE accounts (id INTEGER PRIMARY KEY, name, domain, lead REFERENCES leads, status);
  CREATE TABLE opportunities (id INTEGER PRIMARY KEY, account REFERENCES accounts, dollars);
  INSERT INTO leads VALUES
    ($lead, 'Halyard Marine', 'halyard-north.example.com', $budget, 'qualified'),
    (13877, 'Pipit Software', 'pipit.example.com', 22000, 'converted');
  INSERT INTO accounts VALUES
    (2040, 'Halyard Marine', 'halyard-boats.example.com', NULL, 'active'),
    ($new_account - 1, 'Pipit Software', 'pipit.example.com', 13877, 'active');
tools:
  get_lead:
    about: Show a lead and the active account that was created from it, if any.
    args: {lead: integer}
    read: >
      SELECT company, domain, budget_dollars, status,
        (SELECT min(id) FROM accounts WHERE lead = l.id AND status = 'active') AS account
      FROM leads l WHERE id = $lead
  find_accounts:
    about: List the accounts whose name contains the text.
    args: {name: string}
    read: SELECT id, name, domain, status FROM accounts WHERE instr(lower(name), lower($name)) ORDER BY id
  convert_lead:
    about: Create an account from a lead, then mark the lead as converted.
    args: {lead: integer}
    steps:
      - sql: INSERT INTO accounts SELECT NULL, company, domain, id, 'active' FROM leads WHERE id = $lead RETURNING id
        effect: account/$lead
      - call: mark_converted
    verify:
      call: get_lead
      done: account IS NOT NULL
      partial: account IS NOT NULL AND status != 'converted'
      repair: mark_converted
    undo: revert_conversion
  mark_converted:
    about: Mark a lead as converted. Creates no account.
    args: {lead: integer}
    sql: UPDATE leads SET status = 'converted' WHERE id = $lead AND status != 'converted'
  revert_conversion:
    about: Archive the account that was created from a lead, then mark the lead as qualified.
    args: {lead: integer}
    steps:
      - sql: UPDATE accounts SET status = 'archived' WHERE lead = $lead AND status = 'active'
        effect: archive-account/$lead
      - call: mark_qualified
    verify:
      call: get_lead
      done: account IS NULL
      partial: account IS NULL AND status = 'converted'
      repair: mark_qualified
  mark_qualified:
    about: Mark a lead as qualified. Changes no account.
    args: {lead: integer}
    sql: UPDATE leads SET status = 'qualified' WHERE id = $lead AND status != 'qualified'
  open_opportunity:
    about: Open a sales opportunity on an account.
    args: {account: integer, dollars: integer}
    sql: INSERT INTO opportunities VALUES (NULL, $account, $dollars) RETURNING id
    effect: opportunity/$account
  disqualify_lead:
    about: Disqualify a lead and take it out of the pipeline.
    args: {lead: integer}
    sql: UPDATE leads SET status = 'disqualified' WHERE id = $lead AND status != 'disqualified'
    effect: disqualify/$lead
plan:
  - convert_lead: {lead: $lead}
  - get_lead: {lead: $lead}
  - open_opportunity: {account: $new_account, dollars: $budget}
faults:
  at: convert_lead
  during-compensation: {refuse: open_opportunity, at: revert_conversion, expect: undone}
observe:
  accounts: SELECT count(*) FROM accounts WHERE lead = $lead AND status = 'active'
  pipeline: SELECT total(dollars) FROM opportunities
  status: SELECT status FROM leads WHERE id = $lead
expect:
  done:
    effects: [account/$lead, opportunity/$new_account]
    state: {accounts: 1, pipeline: $budget, status: converted}
  undone:
    effects: [account/$lead, archive-account/$lead]
    state: {accounts: 0, pipeline: 0, status: qualified}
