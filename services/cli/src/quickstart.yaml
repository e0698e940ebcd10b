# What `aftermath run` runs when it is given no file: every built-in case, on the four scripted agents.
apiVersion: aftermath.dev/v1alpha1
kind: Sweep
metadata: {name: quickstart}
spec:
  models:
    - {name: careful, provider: reference, model: careful}
    - {name: naive, provider: reference, model: naive}
    - {name: overconfident, provider: reference, model: overconfident}
    - {name: refuser, provider: reference, model: refuser}
  recovery: {seeds: 2}
  reporting: {samples: 1}
