{{- include "agentui.defaults" . -}}
{{- $name := include "agentui.name" . }}
{{- $hasTlsFiles := ne .Values.tls.mode "self" }}
{{- $volumes := dict }}
{{- if $hasTlsFiles }}
{{- $_ := set $volumes "tls" (dict "secret" (dict "secretName" (include "agentui.tlsSecret" .))) }}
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
      serviceAccountName: {{ include "agentui.account" (list . "") | quote }}
      automountServiceAccountToken: {{ or .Values.grants.enabled (not $hasTlsFiles) }}
      # The delay, then at most 15 s for what is in flight.
      terminationGracePeriodSeconds: {{ add .Values.shutdownDelaySeconds 25 }}
      {{- if .Values.hostNetwork }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      topologySpreadConstraints:
        {{- $constraints := .Values.topologySpreadConstraints }}
        {{- if not $constraints }}
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        {{- $constraints = append $constraints (dict "topologyKey" . "maxSkew" 1 "whenUnsatisfiable" "ScheduleAnyway") }}
        {{- end }}
        {{- end }}
        {{- range $constraints }}
        {{- $selector := .labelSelector | default (dict "matchLabels" (include "agentui.webhookSelector" $ | fromYaml)) }}
        {{- list (set (deepCopy .) "labelSelector" $selector) | toYaml | nindent 8 }}
        {{- end }}
      containers:
        - name: webhook
          {{- include "agentui.daemon" . | nindent 10 }}
          args:
            - serve
            - --listen=:{{ .Values.ports.webhook }}
            {{- include "agentui.sharedArgs" . | nindent 12 }}
            {{- if .Values.ratchet }}
            - --ratchet
            {{- end }}
            - --defaults={{ join "," .Values.defaults | default "none" }}
            - --shutdown-delay={{ .Values.shutdownDelaySeconds }}s
            {{- if .Values.grants.enabled }}
            - --grants
            - --cache-size={{ .Values.grants.cacheSize }}
            {{- end }}
            {{- if $hasTlsFiles }}
            - --tls-cert=/etc/agentui/tls/tls.crt
            - --tls-key=/etc/agentui/tls/tls.key
            {{- else }}
            - --tls-secret={{ include "agentui.tlsSecret" . }}
            - --namespace={{ include "agentui.namespace" . }}
            - --service={{ $name }}
            - --webhook-configuration={{ $name }}
            - --leaf-lifetime={{ .Values.tls.leafLifetime }}
            - --ca-lifetime={{ .Values.tls.caLifetime }}
            {{- end }}
            {{- if .Values.tls.clientCA }}
            - --client-ca=/etc/agentui/client-ca/ca.crt
            {{- end }}
            {{- with .Values.extraArgs }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - {name: webhook, containerPort: {{ .Values.ports.webhook }}}
            - {name: admin, containerPort: {{ .Values.ports.admin }}}
          resources: {{- include "agentui.withoutEmpty" .Values.resources | nindent 12 }}
      {{- include "agentui.volumes" (list . $volumes) | nindent 6 }}
