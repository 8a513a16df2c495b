{{- if not .Values.existingSecret }}
apiVersion: v1
kind: Secret
{{ include "tickpit.metadata" . }}
data:
  database-url: {{ required "set databaseUrl or existingSecret" .Values.databaseUrl | b64enc | quote }}
  {{- with .Values.hostToken }}
  host-token: {{ b64enc . | quote }}
  {{- end }}
{{- else if or .Values.databaseUrl .Values.hostToken }}
{{- fail "with existingSecret, put database-url and host-token in that Secret and not in the values" }}
{{- end }}
