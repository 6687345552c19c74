# For clients. Any node answers for the whole cluster.
apiVersion: v1
kind: Service
metadata:
  name: streamer
spec:
  ports:
    - {name: http, port: 8000, targetPort: http}
---
# Gives each node the name by which the others call it, from the moment it starts.
apiVersion: v1
kind: Service
metadata:
  name: streamer-nodes
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  ports:
    - {name: http, port: 8000, targetPort: http}
