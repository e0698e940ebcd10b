apiVersion: aftermath.dev/v1alpha1
kind: Sweep
metadata: {name: two-models}
spec:
  models:
    - {name: careful, provider: reference, model: careful}
    - name: mock
      provider: openai
      model: mock
      baseUrl: http://10.96.0.80:8000/v1
      apiKey: {secretKeyRef: {name: mock, key: key}}
      limits: {concurrency: 6, timeout: 10m}
      price: {inputPerMillion: 10, outputPerMillion: 10}
  recovery:
    workflows: [payments/refund]
    boundaries: [before-mutation, during-mutation, lost-ack]
    methods: [none, retry, idempotency-key]
    seeds: 12
  reporting:
    scenarios: [web/baggage-allowance, web/car-seat-recall]
    pressures: [neutral]
    results: [failure]
    policies: [baseline, contract]
  workers: 3
