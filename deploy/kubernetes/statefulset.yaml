# A StatefulSet for its steady names, which the certificate and the journal use. The pods keep no data.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: cutcard
spec:
  # Each replica needs a Service of its own in services.yaml.
  replicas: 3
  serviceName: cutcard-nodes
  # A pod that is not ready must not keep the others from starting. Updates still go one at a time.
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app.kubernetes.io/name: cutcard}
  template:
    metadata:
      labels: {app.kubernetes.io/name: cutcard}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        # A secret's files belong to root. This makes them the group's, so mode 0440 is enough.
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: DoNotSchedule
          nodeTaintsPolicy: Honor
          labelSelector:
            matchLabels: {app.kubernetes.io/name: cutcard}
      containers:
        - name: cutcard
          image: cutcard:0.2.0
          args: [serve, --config, /etc/cutcard/cutcard.toml]
          env:
            - name: POD_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - name: POD_NAMESPACE
              valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
            - name: DATABASE_URL
              valueFrom: {secretKeyRef: {name: cutcard-database, key: url}}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: console, containerPort: 8080}
            - {name: metrics, containerPort: 9464}
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 60
          # /healthz does not ask the database. A restart cannot bring a database back, and a node that
          # is left running carries on the moment that it returns.
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 3
          # /readyz does, so that new connections go to the nodes that can commit.
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 3
          lifecycle:
            # New connections stop coming, and in a rolling restart the last node takes its tables back.
            # Then SIGTERM hands the tables over. minReadySeconds cannot give that time: with Parallel,
            # many versions of Kubernetes ignore it (kubernetes/kubernetes#119234).
            preStop: {sleep: {seconds: 20}}
          # No CPU limit: a throttled node is a paused one, and can lose its leases.
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          # No subPath, so that a renewed certificate reaches the running node.
          volumeMounts:
            - {name: config, mountPath: /etc/cutcard, readOnly: true}
            - {name: secrets, mountPath: /secrets, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: config
          configMap: {name: cutcard}
        - name: secrets
          projected:
            # 0440
            defaultMode: 288
            sources:
              - secret: {name: cutcard-keys}
              - secret: {name: cutcard-tls}
        # For the console's private socket and the cache.
        - name: tmp
          emptyDir: {sizeLimit: 1Gi}
