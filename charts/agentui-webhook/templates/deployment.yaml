{{- $name := include "agentui.name" . }}
{{- $hasTlsFiles := ne .Values.tls.mode "self" }}
{{- $volumes := dict }}
{{- if $hasTlsFiles }}
{{- $_ := set $volumes "tls" (dict "secret" (dict "secretName" (include "agentui.tlsSecret" .))) }}
{{- end }}
{{- if .Values.catalog }}
{{- $_ := set $volumes "catalog" (dict "configMap" (dict "name" (include "agentui.catalogName" .))) }}
{{- end }}
{{- if .Values.tls.clientCA }}
{{- $_ := set $volumes "client-ca" (dict "configMap" (dict "name" (printf "%s-client-ca" $name))) }}
{{- end }}
{{- if eq (int .Values.ports.webhook) (int .Values.ports.admin) }}
{{- fail "ports.webhook and ports.admin must differ" }}
{{- end }}
{{- if and .Values.hostNetwork (has 10250 (list (int .Values.ports.webhook) (int .Values.ports.admin))) }}
{{- fail "with hostNetwork, port 10250 belongs to the kubelet; choose another in ports" }}
{{- end }}
{{- if and .Values.hostNetwork (lt (min .Values.ports.webhook .Values.ports.admin) 1024) }}
{{- fail "with hostNetwork, a port below 1024 needs root; choose another in ports" }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "agentui.metadata" (list . "") | nindent 2 }}
spec:
  replicas: {{ .Values.replicaCount }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {{- include "agentui.webhookSelector" . | nindent 6 }}
  template:
    metadata: {{- include "agentui.podMetadata" (list . "agentui.webhookSelector") | nindent 6 }}
    spec:
      {{- include "agentui.podSpec" . | nindent 6 }}
      serviceAccountName: {{ $name }}
      automountServiceAccountToken: {{ or .Values.grants.enabled (not $hasTlsFiles) }}
      # The delay, then at most 15 s for what is in flight.
      terminationGracePeriodSeconds: {{ add .Values.shutdownDelaySeconds 25 }}
      {{- if .Values.hostNetwork }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      topologySpreadConstraints:
        {{- with .Values.topologySpreadConstraints }}
        {{- toYaml . | nindent 8 }}
        {{- else }}
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "agentui.webhookSelector" $ | nindent 14 }}
        {{- end }}
        {{- end }}
      containers:
        - name: webhook
          {{- include "agentui.container" . | nindent 10 }}
          args:
            - serve
            - --listen=:{{ .Values.ports.webhook }}
            {{- include "agentui.sharedArgs" . | nindent 12 }}
            - --enforcement={{ .Values.enforcement }}
            {{- range $name := .Values.findings.deny }}
            {{- if has $name $.Values.findings.allow }}
            {{- fail (printf "%s is in both findings.deny and findings.allow. Keep one." $name) }}
            {{- end }}
            - --deny={{ $name }}
            {{- end }}
            {{- range .Values.findings.allow }}
            - --allow={{ . }}
            {{- end }}
            - --defaults={{ join "," .Values.defaults | default "none" }}
            - --shutdown-delay={{ .Values.shutdownDelaySeconds }}s
            {{- if .Values.grants.enabled }}
            - --grants
            {{- end }}
            {{- if $hasTlsFiles }}
            - --tls-cert=/etc/agentui/tls/tls.crt
            - --tls-key=/etc/agentui/tls/tls.key
            {{- else }}
            - --tls-secret={{ include "agentui.tlsSecret" . }}
            - --namespace={{ .Release.Namespace }}
            - --service={{ $name }}
            - --webhook-configuration={{ $name }}
            - --leaf-lifetime={{ .Values.tls.leafLifetime }}
            - --ca-lifetime={{ .Values.tls.caLifetime }}
            {{- end }}
            {{- if .Values.tls.clientCA }}
            - --client-ca=/etc/agentui/client-ca/ca.crt
            {{- end }}
          ports:
            - {name: webhook, containerPort: {{ .Values.ports.webhook }}}
            - {name: admin, containerPort: {{ .Values.ports.admin }}}
          resources: {{- toYaml .Values.resources | nindent 12 }}
          {{- if $volumes }}
          volumeMounts:
            {{- range $volume, $_ := $volumes }}
            - {name: {{ $volume }}, mountPath: /etc/agentui/{{ $volume }}, readOnly: true}
            {{- end }}
      volumes:
        {{- range $volume, $source := $volumes }}
        - name: {{ $volume }}
          {{- toYaml $source | nindent 10 }}
        {{- end }}
          {{- end }}
