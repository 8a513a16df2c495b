{{/* Short enough to take a suffix within 63 characters. */}}
{{- define "tickpit.name" -}}
{{- contains "tickpit" .Release.Name | ternary .Release.Name (printf "%s-tickpit" .Release.Name) | trunc 55 | trimSuffix "-" -}}
{{- end -}}

{{- define "tickpit.secretName" -}}
{{- .Values.existingSecret | default (include "tickpit.name" .) -}}
{{- end -}}

{{- define "tickpit.selector" -}}
app.kubernetes.io/name: tickpit
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{/* They must not match the nodes' selector, or the Service would send players to them. */}}
{{- define "tickpit.generatorSelector" -}}
app.kubernetes.io/name: tickpit-loadtest
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{/* It ends in the labels, so a template can add its own. */}}
{{- define "tickpit.metadata" -}}
metadata:
  name: {{ include "tickpit.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "tickpit.selector" . | nindent 4 }}
    app.kubernetes.io/managed-by: {{ .Release.Service }}
    helm.sh/chart: {{ .Chart.Name }}-{{ .Chart.Version }}
{{- end -}}

{{/* Probes and scrapes name a pod by its IP address, which needs no entry. */}}
{{- define "tickpit.hosts" -}}
{{- $name := include "tickpit.name" . -}}
{{- $scoped := printf "%s.%s" $name .Release.Namespace -}}
{{- $service := list $name $scoped (printf "%s.svc" $scoped) (printf "%s.svc.%s" $scoped .Values.clusterDomain) -}}
{{- $public := .Values.ingress.enabled | ternary (list .Values.ingress.host) list -}}
{{- concat $public .Values.allowHosts $service | join "," -}}
{{- end -}}
