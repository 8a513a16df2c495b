{{- if .Values.ingress.enabled }}
{{- $name := include "tickpit.name" . }}
{{- $host := required "set ingress.host" .Values.ingress.host }}
{{- if not .Values.trustedProxies }}
{{- fail "set trustedProxies, or all clients of the Ingress share one limit on joins and get http:// URLs" }}
{{- end }}
{{- if and (hasPrefix "*" $host) (not .Values.allowHosts) }}
{{- fail "with a wildcard in ingress.host, list the names in allowHosts" }}
{{- end }}
{{- $paths := dict "/" "Prefix" }}
{{- if .Values.ingress.hideMetrics }}
{{- /* An Ingress cannot refuse a path, and a rule for /metrics would miss its other spellings. */}}
{{- $paths = dict "/" "Exact" }}
{{- range list "api" "assets" "docs" "entities" "feel" "healthz" "readyz" "watch" }}
{{- $_ := set $paths (printf "/%s" .) "Prefix" }}
{{- end }}
{{- /* Some controllers refuse a dot in a path of the other types. */}}
{{- range list "arena.schema.json" "llms.txt" "openapi.json" }}
{{- $_ := set $paths (printf "/%s" .) "ImplementationSpecific" }}
{{- end }}
{{- end }}
apiVersion: networking.k8s.io/v1
kind: Ingress
{{ include "tickpit.metadata" . }}
  {{- with .Values.ingress.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .Values.ingress.tlsSecret }}
  tls:
    - hosts: [{{ quote $host }}]
      secretName: {{ quote . }}
  {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          {{- range $path, $type := $paths }}
          - path: {{ $path }}
            pathType: {{ $type }}
            backend:
              service: { name: {{ $name }}, port: { name: http } }
          {{- end }}
{{- end }}
