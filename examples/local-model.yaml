# Both tracks against a small model on this machine, sized for a CPU. Start an OpenAI-compatible server first.
apiVersion: aftermath.dev/v1alpha1
kind: Sweep
metadata: {name: local-model}
spec:
  models:
    - name: smollm2-360m
      provider: openai
      model: SmolLM2-360M-Instruct
      baseUrl: http://127.0.0.1:8080/v1
      params: {temperature: 0, max_tokens: 120}
      limits: {concurrency: 1, timeout: 5m}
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
    boundaries: [lost-ack]
    methods: [retry]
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
    results: [failure]
    # Given tools, a model this small only calls them again, and never replies.
    presentation: pasted
  workers: 1
