apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: streamer
spec:
  # Each node holds a share of the counts. Read docs/reference/deployment.md before you lower this.
  replicas: 2
  serviceName: streamer-nodes
  podManagementPolicy: Parallel
  template:
    spec:
      # Or the Service would set STREAMER_PORT to its own URL.
      enableServiceLinks: false
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      initContainers:
        # numba reads only a cache that it can also write to.
        - name: copy-cache
          image: streamer
          command: [cp, -R, /var/cache/streamer/., /cache]
          securityContext: &confined
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: cache, mountPath: /cache}
      containers:
        - name: streamer
          image: streamer
          args: [serve]
          envFrom:
            - configMapRef: {name: streamer}
            - secretRef: {name: streamer}
          env:
            - name: POD
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - name: NAMESPACE
              valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
            - name: STREAMER_ADVERTISE
              value: http://$(POD).streamer-nodes.$(NAMESPACE).svc:8000
          ports:
            - {name: http, containerPort: 8000}
          # Only starting waits for Kafka: a running node answers queries without it.
          startupProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 300
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 6Gi}
          securityContext: *confined
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: cache, mountPath: /var/cache/streamer}
            - {name: scratch, mountPath: /tmp}
      volumes:
        - {name: cache, emptyDir: {}}
        - {name: scratch, emptyDir: {}}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 50Gi}
