apiVersion: v1
kind: Namespace
metadata:
  name: cutcard
  labels:
    pod-security.kubernetes.io/enforce: restricted
