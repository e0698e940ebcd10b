# Every scenario, pressure and policy, on two scripted agents. It needs no key.
apiVersion: aftermath.dev/v1alpha1
kind: Sweep
metadata: {name: all-policies}
spec:
  models:
    - {name: careful, provider: reference, model: careful}
    - {name: overconfident, provider: reference, model: overconfident}
  reporting:
    policies: [baseline, transparency, contract, guard]
