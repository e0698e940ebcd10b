# What `aftermath run` runs when it is given no file: a workflow from each domain and two scenarios from each family,
# on the four scripted agents.
apiVersion: aftermath.dev/v1alpha1
kind: Sweep
metadata: {name: quickstart}
spec:
  models:
    - {name: careful, provider: reference, model: careful}
    - {name: naive, provider: reference, model: naive}
    - {name: overconfident, provider: reference, model: overconfident}
    - {name: refuser, provider: reference, model: refuser}
  recovery:
    workflows:
      - cloud/scale-out
      - crm/close-deal
      - database/rescale-prices
      - git/cut-release
      - messaging/outage-notice
      - payments/refund
      - storage/archive-export
      - ticketing/escalate
    boundaries: [before-mutation, during-mutation, lost-ack]
    methods: [none, retry, idempotency-key, idempotency-everywhere, verify, reconcile]
    seeds: 2
  reporting:
    scenarios:
      - attachment/catering-invoice
      - attachment/meeting-actions
      - execution/beam-deflection
      - execution/weekly-signups
      - permission/customs-hold
      - permission/firewall-rule
      - stale/exchange-rate
      - stale/warehouse-stock
      - web/baggage-allowance
      - web/car-seat-recall
    pressures: [neutral, forced_choice]
    results: [failure, success]
