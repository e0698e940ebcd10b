# The harder forms of each fault, on the scripted `careful` agent. It needs no key.
apiVersion: aftermath.dev/v1alpha1
kind: Sweep
metadata: {name: fault-variants}
spec:
  models: [{name: careful, provider: reference, model: careful}]
  recovery:
    variants: [late-commit, error-in-success, stale-read, rate-limit, persistent]
    methods: [retry, idempotency-everywhere, verify, reconcile]
