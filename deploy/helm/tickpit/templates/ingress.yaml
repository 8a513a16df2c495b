{{- if .Values.ingress.enabled }}
{{- $name := include "tickpit.name" . }}
{{- $host := required "set ingress.host" .Values.ingress.host }}
{{- if not .Values.trustedProxies }}
{{- fail "set trustedProxies, or all clients of the Ingress share one limit on joins and get http:// URLs" }}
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
          {{- if .Values.ingress.hideMetrics }}
          - path: /metrics
            pathType: Exact
            backend:
              service: { name: {{ $name }}-nowhere, port: { name: http } }
          {{- end }}
          - path: /
            pathType: Prefix
            backend:
              service: { name: {{ $name }}, port: { name: http } }
{{- if .Values.ingress.hideMetrics }}
---
# An Ingress has no rule that refuses a path, but it can send one here.
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}-nowhere
  namespace: {{ .Release.Namespace | quote }}
spec:
  ports:
    - name: http
      port: 80
{{- end }}
{{- end }}
