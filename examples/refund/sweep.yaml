# A Sweep with a suite of its own. It needs no key: both agents are scripted.
apiVersion: aftermath.dev/v1alpha1
kind: Sweep
metadata: {name: refund}
spec:
  models:
    - {name: careful, provider: reference, model: careful}
    - {name: naive, provider: reference, model: naive}
  suites: [{path: ./cases}]
  recovery:
    workflows: [payments/refund]
    seeds: 3
