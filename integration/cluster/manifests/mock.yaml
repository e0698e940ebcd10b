apiVersion: v1
kind: Pod
metadata: {name: mock, labels: {app: mock}}
spec:
  containers:
    - name: mock
      image: localhost/mock:1
      imagePullPolicy: Never
      env: [{name: MOCK_KEY, value: mock-key}]
      readinessProbe: {tcpSocket: {port: 8000}, periodSeconds: 1}
---
apiVersion: v1
kind: Service
metadata: {name: mock}
spec:
  # Fixed, so that a Sweep has the same address under `aftermath run`, which cannot use the cluster's DNS.
  clusterIP: 10.96.0.80
  selector: {app: mock}
  ports: [{port: 8000}]
