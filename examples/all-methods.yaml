# Every workflow, boundary and method, on the scripted `careful` agent. It needs no key.
apiVersion: aftermath.dev/v1alpha1
kind: Sweep
metadata: {name: all-methods}
spec:
  models: [{name: careful, provider: reference, model: careful}]
  recovery: {seeds: 3}
