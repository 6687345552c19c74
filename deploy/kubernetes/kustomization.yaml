apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: streamer
resources:
  - statefulset.yaml
  - services.yaml
labels:
  - pairs: {app.kubernetes.io/name: streamer}
    includeSelectors: true
images:
  # Add newName, with your own registry.
  - name: streamer
    newTag: 0.1.0
configMapGenerator:
  # Any setting of `streamer serve`. Secret ones go in the Secret `streamer`, which you create.
  - name: streamer
    literals:
      - STREAMER_BROKERS=kafka:9092
      - STREAMER_CLUSTER=streamer
