{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "tickpit.metadata" . }}
spec:
  podSelector:
    matchLabels:
      {{- include "tickpit.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports:
        - port: cluster
      from:
        - podSelector:
            matchLabels:
              {{- include "tickpit.selector" . | nindent 14 }}
    - ports:
        - port: http
      {{- with .Values.networkPolicy.from }}
      from:
        {{- toYaml . | nindent 8 }}
        {{- if $.Values.loadTest.run }}
        - podSelector:
            matchLabels:
              {{- include "tickpit.generatorSelector" $ | nindent 14 }}
        {{- end }}
      {{- end }}
{{- end }}
