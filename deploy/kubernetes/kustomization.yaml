# kubectl apply -k deploy/kubernetes, once the namespace and its secrets are there: see docs/deployment.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: cutcard
resources:
  - namespace.yaml
  - statefulset.yaml
  - services.yaml
  - policies.yaml
# The name gets a hash of the content, so a changed config restarts the nodes in turn.
configMapGenerator:
  - name: cutcard
    files: [cutcard.toml]
images:
  # Set newName to where you pushed the image that deploy/Dockerfile builds.
  - {name: cutcard, newName: cutcard, newTag: 0.2.0}
