# A hosted model and one served in the cluster, on built-in cases and your own. It needs:
#
#   kubectl create secret generic openai --from-literal=key="$OPENAI_API_KEY"
#   kubectl annotate secret openai aftermath.dev/allowed-hosts=api.openai.com
#   kubectl create configmap cases --from-file=./cases
apiVersion: aftermath.dev/v1alpha1
kind: Sweep
metadata: {name: nightly}
spec:
  models:
    - name: small
      provider: openai
      model: gpt-4o-mini
      apiKey: {secretKeyRef: {name: openai, key: key}}
      limits: {concurrency: 32, requestsPerMinute: 3000}
      price: {inputPerMillion: 0.15, outputPerMillion: 0.60}
    - name: ours
      provider: openai
      model: our-model
      baseUrl: http://vllm.models.svc:8000/v1
      params: {temperature: 0}
      price: {inputPerMillion: 0, outputPerMillion: 0}
  suites: [{configMap: cases}]
  recovery: {methods: [none, retry, idempotency-key], seeds: 20}
  reporting: {samples: 2}
  budget: {usd: 20}
  workers: 8
  pods:
    resources:
      requests: {cpu: 500m, memory: 512Mi}
      limits: {memory: 2Gi}
    nodeSelector: {kubernetes.io/os: linux}
    tolerations: [{key: spot, operator: Exists, effect: NoSchedule}]
