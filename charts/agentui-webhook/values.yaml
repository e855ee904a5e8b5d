# README.md has these as a table. A value that is null, like a key with only comments under it, is its default.

# Set by a parent chart.
global:
  # Overrides image.registry.
  imageRegistry: ""
  # Added to imagePullSecrets. Each is a name, or {name}.
  imagePullSecrets: []
  # Added to commonLabels, which win.
  commonLabels: {}
  # Used where priorityClassName is empty.
  priorityClassName: ""

image:
  # The registry to pull from. It replaces the host in image.repository, or goes in front if there is none.
  registry: ""
  # A released chart names its image here, and any other needs yours. It may end in a tag or digest.
  repository: ""
  # Empty means the chart's appVersion. Quote it, or YAML reads 1.0 as 1.
  tag: ""
  # As sha256:…. It overrides the tag.
  digest: ""
  # Always, IfNotPresent or Never.
  pullPolicy: IfNotPresent
# Each as {name}.
imagePullSecrets: []

# Replaces "agentui" in the names of resources. Selectors never change.
nameOverride: ""
# Replaces their whole name, up to each one's suffix.
fullnameOverride: ""
# Empty means the release's namespace.
namespaceOverride: ""
# On every resource and Pod.
commonLabels: {}
# On every resource and Pod.
commonAnnotations: {}

# enforce denies on errors, strict on warnings too, and warn admits everything.
enforcement: enforce
findings:
  # Warnings that deny a write: their codes, or "broken" for all that break a page on screen. The group "bundle" never denies here.
  deny: []
  # Warnings that stay silent, also under strict. If one list has a code and the other its group, the code wins.
  allow: []
# Admit an update that adds no fault to the stored page.
ratchet: false
# Overrides by namespace, and waivers: a policy file's content, or --set-file policy=FILE.
policy:
# What is filled in. "slots" can be added, but makes kubectl apply say "configured" for ever.
defaults: [display-name, chrome]
# Components to add, replace or switch off: a catalog file's content, or --set-file catalog=FILE.
catalog:

grants:
  # Check pages against their AgentClasses and MCPServers, and warn when a change to a class or server breaks a page.
  enabled: true
  # The memory for watched objects. Past it, the largest namespaces go unchecked. Keep resources.limits.memory 200Mi above it.
  cacheSize: 48Mi

observer:
  # Count the faults of stored pages, and write their status.
  enabled: false
  # Write no status. Set it where the platform's controller runs, or the two will fight over status.
  readOnly: false
  # Keep a policy report for each page with findings, also with readOnly.
  reports: false
  # The memory for watched objects. Past it, the largest namespaces are not observed. Keep the limit 128Mi above it.
  cacheSize: 128Mi
  # As resources, below.
  resources:
    requests: {cpu: 10m, memory: 64Mi}
    limits: {memory: 256Mi}

crd:
  # The platform normally owns the CRD. One installed here is kept on uninstall.
  install: false

# Fail or Ignore, for when the validating webhook is down. Empty means Fail, but Ignore under warn if no override enforces.
failurePolicy: ""
# How long the apiserver waits for each webhook.
timeoutSeconds: 10
# Narrows what the webhooks see.
namespaceSelector: {}
# Narrows which pages the webhooks see.
objectSelector: {}
# Narrow which pages the webhooks see.
matchConditions: []
# On both webhook configurations. On AKS, set admissions.enforcer/disabled: "true".
webhookAnnotations: {}

tls:
  # self, cert-manager or secret.
  mode: self
  # self: renewed when two thirds have passed.
  leafLifetime: 90d
  # self: renewed when two thirds have passed.
  caLifetime: 5y
  # cert-manager: your issuer, as {name, kind}. Empty makes a CA for this release.
  issuerRef: {}
  # secret: your kubernetes.io/tls Secret.
  secretName: ""
  # secret: the CA that signed it, as PEM.
  caBundle: ""
  # Any mode: as PEM, the CA of a client certificate that the apiserver must show.
  clientCA: ""

service:
  # The port that the apiserver calls.
  port: 443
ports:
  # Private GKE clusters reach only 443 and 10250.
  webhook: 8443
  # Probes and metrics.
  admin: 8080
# For clusters whose apiserver cannot reach Pod addresses, such as EKS with another CNI.
hostNetwork: false

serviceAccount:
  # With false, the webhook and the observer share the account that you name.
  create: true
  # Empty means the name of the other resources. The observer's own ends in "-observer".
  name: ""
  # On both accounts.
  annotations: {}
rbac:
  # With false you grant the rights yourself, and there is no helm test.
  create: true

# Two, so that a drain or a crash blocks no write.
replicaCount: 2
podDisruptionBudget:
  # Keeps a drain from taking every replica at once.
  enabled: true
  # A number or a percentage. Set this or maxUnavailable.
  minAvailable: ""
  # With neither set, it is 1.
  maxUnavailable: ""
# The request covers steady use, and the limit a full cache and a burst of the largest reviews. An amount of "" removes it.
resources:
  requests: {cpu: 10m, memory: 32Mi}
  limits: {memory: 256Mi}
# How long an ending Pod keeps serving while the Service forgets it.
shutdownDelaySeconds: 5
# text or json.
logFormat: text
# A level from error to trace.
logLevel: info

# With securityContext, this meets the restricted Pod Security profile.
podSecurityContext:
  runAsNonRoot: true
  seccompProfile: {type: RuntimeDefault}
# Of each container.
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
# For every Pod, as are the next three.
priorityClassName: ""
# As in a Pod.
nodeSelector: {}
# As in a Pod.
tolerations: []
# As in a Pod.
affinity: {}
# Empty spreads replicas over nodes and zones where it can. One without a labelSelector gets ours.
topologySpreadConstraints: []
# On the webhook's and the observer's Pods.
podLabels: {}
# On the webhook's and the observer's Pods.
podAnnotations: {}
# For agentui serve.
extraArgs: []
# For the webhook and the observer.
extraEnv: []
# For the webhook and the observer.
extraVolumes: []
# For the webhook and the observer.
extraVolumeMounts: []

networkPolicy:
  # Limits who can reach the Pods.
  enabled: false
  # Peers that may send reviews. Empty means any, since the apiserver's address varies.
  webhookFrom: []
  # Peers that may read probes and metrics. Empty means any.
  adminFrom: []

serviceMonitor:
  # Has the Prometheus operator scrape the webhook and the observer.
  enabled: false
  # On the ServiceMonitor and the PrometheusRule, for Prometheus to select them by.
  labels: {}
  # Such as 30s. Empty means Prometheus's own.
  interval: ""
  # Empty means Prometheus's own.
  scrapeTimeout: ""
prometheusRule:
  # Installs the alerts of files/alerts.yaml.
  enabled: false
