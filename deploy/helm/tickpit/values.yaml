# Required: an image that you built from deploy/Dockerfile, with its tag or digest.
image: ""
imagePullPolicy: IfNotPresent
imagePullSecrets: []

# Required: either databaseUrl, or a Secret with the key database-url and optionally host-token.
existingSecret: ""
databaseUrl: ""
# With none, the cluster makes one, and each node prints it in its log.
hostToken: ""

# The networks of the pods and of the proxies before them, whose X-Forwarded headers count.
trustedProxies: []
# Whether a pod's first address is IPv6.
ipv6: false

# Ignored while autoscaling is on.
replicas: 3
autoscaling:
  enabled: false
  minReplicas: 3
  # Each node opens up to 10 connections to the database, and an update adds a node.
  maxReplicas: 8
  targetCpuPercent: 60

# A node runs one thread for each core that it requests. A CPU limit would stall its matches.
resources:
  requests:
    cpu: 1
    memory: 256Mi
  limits:
    memory: 2Gi

# How long a stopping pod still serves, while proxies learn that it is going.
preStopSeconds: 5
# How long it then waits for its matches, if no other node has its rulesVersion or a later one.
drainSeconds: 600
podDisruptionBudget:
  enabled: true
  maxUnavailable: 1

service:
  type: ClusterIP
  port: 80
  annotations: {}

ingress:
  enabled: false
  className: ""
  host: ""
  # The Secret with the certificate. With none, the Ingress has no TLS section.
  tlsSecret: ""
  # Have the controller wait over 30 s for a reply, keep idle WebSockets, and log no query strings.
  annotations: {}
  # Routes /metrics to a Service with no pods.
  hideMetrics: true

networkPolicy:
  enabled: false
  # NetworkPolicy peers that may connect besides the nodes: your ingress controller and Prometheus.
  from: []

# These two need the Prometheus Operator.
serviceMonitor:
  enabled: false
  interval: 15s
  labels: {}
prometheusRule:
  enabled: false
  labels: {}

# Every flag of `tickpit serve` has a variable. For your own arenas:
#   extraEnv: [{name: TICKPIT_ARENAS, value: /arenas}]
#   extraVolumes: [{name: arenas, configMap: {name: my-arenas}}]
#   extraVolumeMounts: [{name: arenas, mountPath: /arenas, readOnly: true}]
extraEnv: []
extraVolumes: []
extraVolumeMounts: []

podAnnotations: {}
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  seccompProfile:
    type: RuntimeDefault
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]

# Pods are spread over each of these, as far as the cluster allows.
spreadOver: [kubernetes.io/hostname, topology.kubernetes.io/zone]
nodeSelector: {}
tolerations: []
affinity: {}
