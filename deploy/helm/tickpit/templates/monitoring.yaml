{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "tickpit.metadata" . }}
    {{- with .Values.serviceMonitor.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  # The alerts and the dashboard look for job="tickpit".
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      {{- include "tickpit.selector" . | nindent 6 }}
  endpoints:
    - port: http
      interval: {{ .Values.serviceMonitor.interval }}
{{- end }}
{{- if .Values.prometheusRule.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "tickpit.metadata" . }}
    {{- with .Values.prometheusRule.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  {{- $scoped := printf "{job=\"tickpit\", namespace=%q" .Release.Namespace }}
  {{- .Files.Get "files/alerts.yml" | replace "{job=\"tickpit\"" $scoped | nindent 2 }}
{{- end }}
