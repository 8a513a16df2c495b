# Every optional part of the chart, turned on.
image: registry.example.com/tickpit:0.1.0
existingSecret: tickpit
trustedProxies: [10.0.0.0/8]

autoscaling:
  enabled: true

ingress:
  enabled: true
  host: arena.example.com
  tlsSecret: arena-tls

networkPolicy:
  from:
    - namespaceSelector:
        matchExpressions:
          - key: kubernetes.io/metadata.name
            operator: In
            values: [ingress, monitoring]

serviceMonitor:
  enabled: true
prometheusRule:
  enabled: true

loadTest:
  run: first
  generators: 2
  args: [--players=16, --ramp=0, --duration=2]

extraEnv:
  - { name: TICKPIT_ARENAS, value: /arenas }
  - { name: TICKPIT_KEEP_DAYS, value: "30" }
extraVolumes:
  - { name: arenas, configMap: { name: my-arenas } }
extraVolumeMounts:
  - { name: arenas, mountPath: /arenas, readOnly: true }
