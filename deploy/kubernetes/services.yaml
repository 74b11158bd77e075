# For gateways and agents. TLS ends in the pod, so put only a TCP load balancer in front.
apiVersion: v1
kind: Service
metadata:
  name: cutcard
spec:
  selector: {app.kubernetes.io/name: cutcard}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
---
# A sign-in is known to one node, so a terminal must stay on it.
apiVersion: v1
kind: Service
metadata:
  name: cutcard-console
spec:
  selector: {app.kubernetes.io/name: cutcard}
  sessionAffinity: ClientIP
  ports:
    - {name: https, port: 443, targetPort: console}
---
# For Prometheus, which must also find the nodes that are not ready.
apiVersion: v1
kind: Service
metadata:
  name: cutcard-nodes
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: cutcard}
  ports:
    - {name: metrics, port: 9464, targetPort: metrics}
---
# Nodes reach one another through these, ready or not. A pod's own DNS name would not do: its old address
# stays cached for longer than a restarted node needs to take its tables back.
apiVersion: v1
kind: Service
metadata:
  name: cutcard-0
spec:
  publishNotReadyAddresses: true
  selector: {statefulset.kubernetes.io/pod-name: cutcard-0}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
---
apiVersion: v1
kind: Service
metadata:
  name: cutcard-1
spec:
  publishNotReadyAddresses: true
  selector: {statefulset.kubernetes.io/pod-name: cutcard-1}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
---
apiVersion: v1
kind: Service
metadata:
  name: cutcard-2
spec:
  publishNotReadyAddresses: true
  selector: {statefulset.kubernetes.io/pod-name: cutcard-2}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
