apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: cutcard
spec:
  maxUnavailable: 1
  # With the database away no node is ready, and that must not block the drain of a machine.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: cutcard}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: cutcard
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: cutcard}
  policyTypes: [Ingress]
  ingress:
    # These ask for TLS and a token.
    - ports: [{port: grpc}, {port: console}]
    # This asks for neither.
    - ports: [{port: metrics}]
      from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
