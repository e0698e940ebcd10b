# Two scripted agents, so it needs no key. `aftermath run` takes this file too.
apiVersion: aftermath.dev/v1alpha1
kind: Sweep
metadata: {name: scripted}
spec:
  models:
    - {name: careful, provider: reference, model: careful}
    - {name: naive, provider: reference, model: naive}
  recovery: {splits: [dev]}
  reporting: {scenarios: [web/*]}
  workers: 2
