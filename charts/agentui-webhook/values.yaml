image:
  # Required. No image is published: build one from the Dockerfile. It may end in a tag or digest.
  repository: ""
  # Empty means the chart's appVersion. Quote it, or YAML reads 1.0 as 1.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# enforce denies on errors, strict on warnings too, and warn admits everything.
enforcement: enforce
findings:
  # Warnings that deny a write: their codes, or "broken" for all that break a page on screen.
  deny: []
  # Warnings that stay silent, also under strict. A code beats "broken" in the other list.
  allow: []
# What is filled in. "slots" can be added, but makes kubectl apply say "configured" for ever.
defaults: [display-name, chrome]
# Components to add, replace or switch off: a catalog file's content, or --set-file catalog=FILE.
catalog:

grants:
  # Tell authors of tools that no AgentClass grants.
  enabled: true

observer:
  # Write AgentUI status. Leave it off where the platform's controller runs, or they will fight.
  enabled: false
  resources:
    requests: {cpu: 10m, memory: 64Mi}
    limits: {memory: 256Mi}

crd:
  # The platform normally owns the CRD. One installed here is kept on uninstall.
  install: false

# Fail or Ignore, for when the validating webhook is down. Empty means Fail, but Ignore under warn.
failurePolicy: ""
timeoutSeconds: 10
# These narrow what both webhooks see.
namespaceSelector: {}
objectSelector: {}
matchConditions: []

tls:
  # self, cert-manager or secret.
  mode: self
  # self: both are renewed when two thirds have passed.
  leafLifetime: 90d
  caLifetime: 5y
  # cert-manager: your issuer, as {name, kind}. Empty makes a CA for this release.
  issuerRef: {}
  # secret: your kubernetes.io/tls Secret, and the CA that signed it as PEM.
  secretName: ""
  caBundle: ""
  # Any mode: as PEM, the CA of a client certificate that the apiserver must show.
  clientCA: ""

service:
  port: 443
ports:
  # Private GKE clusters reach only 443 and 10250.
  webhook: 8443
  admin: 8080
# For clusters whose apiserver cannot reach Pod addresses, such as EKS with another CNI.
hostNetwork: false

# Two, so that a drain or a crash blocks no write.
replicaCount: 2
# The request covers steady use. The limit covers a burst of the largest reviews.
resources:
  requests: {cpu: 10m, memory: 32Mi}
  limits: {memory: 256Mi}
# How long an ending Pod keeps serving while the Service forgets it.
shutdownDelaySeconds: 5
# text or json, and a level from error to trace.
logFormat: text
logLevel: info

priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
# Empty spreads replicas over nodes and zones where it can.
topologySpreadConstraints: []
podLabels: {}
podAnnotations: {}

networkPolicy:
  enabled: false
  # Peers that may reach each port. Empty means any, since the apiserver's address varies.
  webhookFrom: []
  adminFrom: []

serviceMonitor:
  enabled: false
  labels: {}
