# Chart values for a shared cluster: runs in a bucket, TLS, and an operator that sees only two namespaces.
image:
  repository: registry.example.com/evals/aftermath
  tag: "0.1.0"
watchNamespaces: [team-a, team-b]
logFormat: json
archive:
  s3:
    url: s3://example-evals/aftermath
    region: eu-west-1
    existingSecret: archive-keys
tls: {enabled: true}
networkPolicy: {enabled: true}
