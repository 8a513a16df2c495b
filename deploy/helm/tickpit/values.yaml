# Required: an image that you built from deploy/Dockerfile, with its tag or digest.
image: ""
imagePullPolicy: IfNotPresent
imagePullSecrets: []

# Required: either databaseUrl, or a Secret with the key database-url and optionally host-token.
existingSecret: ""
databaseUrl: ""
# With none, the cluster makes one, which `tickpit host-token` prints in any pod.
hostToken: ""

# The networks of the pods and of the proxies before them, whose X-Forwarded headers count.
trustedProxies: []
# With an Ingress, or with a name here, the nodes answer only to these names, ingress.host, the
# Service's names and IP addresses.
allowHosts: []
clusterDomain: cluster.local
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
  # The controller must wait over 30 s for a reply, take a body of 2 MiB, and log no query strings,
  # which may hold tokens. These are for ingress-nginx and Traefik. Set one to null to drop it.
  annotations:
    nginx.ingress.kubernetes.io/enable-access-log: "false"
    nginx.ingress.kubernetes.io/proxy-body-size: 3m
    nginx.ingress.kubernetes.io/proxy-read-timeout: "60"
    traefik.ingress.kubernetes.io/router.observability.accesslogs: "false"
  # Routes each of the server's paths but /metrics. With false, it routes everything.
  hideMetrics: true

# Lets only the nodes reach each other's cluster port.
networkPolicy:
  enabled: true
  # NetworkPolicy peers that may reach the HTTP port, such as your ingress controller and Prometheus.
  # With none, anyone may.
  from: []

# These two need the Prometheus Operator.
serviceMonitor:
  enabled: false
  interval: 15s
  labels: {}
prometheusRule:
  enabled: false
  labels: {}

# Runs `tickpit loadtest` on several pods, as an indexed Job. It needs Kubernetes 1.29, and the host's token in the Secret.
loadTest:
  # A name that no earlier run has had. With none, there is no Job. Clear it after the run, since a Job
  # cannot be changed, and would make an upgrade of the image fail.
  run: ""
  generators: 2
  # With none, the Service.
  url: ""
  # The load of the whole run.
  args: [--players=1000, --ramp=10, --duration=60]
  resources:
    requests:
      cpu: 1
      memory: 256Mi
  # Use these to keep the generators off the nodes' machines.
  nodeSelector: {}
  tolerations: []
  affinity: {}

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
