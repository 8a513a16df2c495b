{{- with .Values.loadTest }}
{{- if .run }}
{{- if not (or $.Values.hostToken $.Values.existingSecret) }}
{{- fail "the load test's generators need the host's token: set hostToken, or put host-token in existingSecret" }}
{{- end }}
apiVersion: batch/v1
kind: Job
metadata:
  # A Job cannot be changed, so each run has its own. A pod's host name adds its index to this.
  name: {{ include "tickpit.name" $ | trunc 32 | trimSuffix "-" }}-load-{{ .run }}
  namespace: {{ $.Release.Namespace | quote }}
  labels:
    {{- include "tickpit.generatorSelector" $ | nindent 4 }}
spec:
  completionMode: Indexed
  completions: {{ int .generators }}
  parallelism: {{ int .generators }}
  # A generator exits 1 when its test fails. It must neither run again nor end the others.
  backoffLimitPerIndex: 0
  template:
    metadata:
      labels:
        {{- include "tickpit.generatorSelector" $ | nindent 8 }}
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: {{ toJson $.Values.podSecurityContext }}
      containers:
        - name: generator
          image: {{ $.Values.image | quote }}
          imagePullPolicy: {{ $.Values.imagePullPolicy }}
          {{- $url := .url | default (printf "http://%s:%d" (include "tickpit.name" $) (int $.Values.service.port)) }}
          {{- $shared := list (printf "--run=%v" .run) (printf "--generators=%d" (int .generators)) "--generator-index=$(INDEX)" }}
          args: {{ concat (list "loadtest" "--json" (printf "--url=%s" $url)) $shared .args | toJson }}
          env:
            - name: INDEX
              valueFrom:
                fieldRef:
                  fieldPath: metadata.annotations['batch.kubernetes.io/job-completion-index']
            - name: TICKPIT_HOST_TOKEN
              valueFrom:
                secretKeyRef:
                  name: {{ include "tickpit.secretName" $ | quote }}
                  key: host-token
          resources: {{ toJson .resources }}
          securityContext: {{ toJson $.Values.securityContext }}
      {{- range $field, $value := merge (pick . "affinity" "nodeSelector" "tolerations") (pick $.Values "imagePullSecrets") }}
      {{- if $value }}
      {{ $field }}: {{ toJson $value }}
      {{- end }}
      {{- end }}
{{- end }}
{{- end }}
