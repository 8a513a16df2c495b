apiVersion: apps/v1
kind: Deployment
{{ include "tickpit.metadata" . }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicas }}
  {{- end }}
  # A new node is ready before an old one hands its arenas over.
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  minReadySeconds: 5
  selector:
    matchLabels:
      {{- include "tickpit.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "tickpit.selector" . | nindent 8 }}
      annotations:
        checksum/secret: {{ list .Values.databaseUrl .Values.hostToken | toJson | sha256sum | quote }}
        {{- with .Values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      automountServiceAccountToken: false
      # A Service named tickpit would otherwise set TICKPIT_PORT to a URL.
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ add .Values.preStopSeconds .Values.drainSeconds 30 }}
      securityContext: {{ toJson .Values.podSecurityContext }}
      containers:
        - name: tickpit
          image: {{ .Values.image | quote }}
          imagePullPolicy: {{ .Values.imagePullPolicy }}
          args: [serve]
          ports:
            - name: http
              containerPort: 7700
            - name: cluster
              containerPort: 7701
          env:
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: TICKPIT_HOST
              value: {{ .Values.ipv6 | ternary "::" "0.0.0.0" | quote }}
            - name: TICKPIT_CLUSTER_PORT
              value: "7701"
            - name: TICKPIT_ADVERTISE_URL
              value: http://{{ .Values.ipv6 | ternary "[$(POD_IP)]" "$(POD_IP)" }}:7701
            - name: TICKPIT_DATABASE_URL
              valueFrom:
                secretKeyRef:
                  name: {{ include "tickpit.secretName" . | quote }}
                  key: database-url
            - name: TICKPIT_HOST_TOKEN
              valueFrom:
                secretKeyRef:
                  name: {{ include "tickpit.secretName" . | quote }}
                  key: host-token
                  optional: true
            - name: TICKPIT_THREADS
              valueFrom:
                resourceFieldRef:
                  resource: requests.cpu
            - name: TICKPIT_DRAIN_SECONDS
              value: {{ int .Values.drainSeconds | quote }}
            - name: TICKPIT_LOG_FORMAT
              value: json
            {{- with .Values.trustedProxies }}
            - name: TICKPIT_TRUSTED_PROXY
              value: {{ join "," . | quote }}
            {{- end }}
            - name: TICKPIT_ALLOW_HOST
            {{- if or .Values.ingress.enabled .Values.allowHosts }}
              value: {{ include "tickpit.hosts" . | quote }}
            {{- else }}
              value: "*"
            {{- end }}
            {{- with .Values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          # Five minutes, for a migration of a large database.
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 150
          # Not /healthz, which a node at --max-connections refuses like any other request. It can be
          # patient: a frozen node loses its arenas when its lease lapses.
          livenessProbe:
            tcpSocket: { port: http }
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 3
          # A busy node must stay in the Service, since its players reconnect through that.
          readinessProbe:
            httpGet: { path: "/readyz?exclude=load", port: http }
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 2
          lifecycle:
            preStop:
              sleep:
                seconds: {{ int .Values.preStopSeconds }}
          resources: {{ toJson .Values.resources }}
          securityContext: {{ toJson .Values.securityContext }}
          {{- with .Values.extraVolumeMounts }}
          volumeMounts: {{ toJson . }}
          {{- end }}
      {{- with .Values.spreadOver }}
      topologySpreadConstraints:
        {{- range . }}
        - topologyKey: {{ quote . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              {{- include "tickpit.selector" $ | nindent 14 }}
        {{- end }}
      {{- end }}
      {{- with .Values.extraVolumes }}
      volumes: {{ toJson . }}
      {{- end }}
      {{- range $field, $value := pick .Values "affinity" "imagePullSecrets" "nodeSelector" "tolerations" }}
      {{- if $value }}
      {{ $field }}: {{ toJson $value }}
      {{- end }}
      {{- end }}
