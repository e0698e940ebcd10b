apiVersion: aftermath.dev/v1alpha1
kind: Sweep
metadata: {name: my-sweep}
spec:
  models:
    # Scripted, so that this runs with no key.
    - {name: careful, provider: reference, model: careful}
    # - name: small
    #   provider: openai
    #   model: gpt-4o-mini
    #   apiKey: {env: OPENAI_API_KEY}
  suites: [{path: ./cases}]
  recovery:
    workflows: ["mine/*"]
    methods: [none, retry, idempotency-key, reconcile]
    seeds: 3
