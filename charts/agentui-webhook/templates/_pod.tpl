{{/* What the webhook's and the observer's Pods share. Both meet the restricted Pod Security profile. */}}

{{/* Takes the root and the name of the Pods' selector. */}}
{{- define "agentui.podMetadata" -}}
{{- $ := first . -}}
labels: {{- merge (include (last .) $ | fromYaml) ($.Values.podLabels | default dict) | toYaml | nindent 2 }}
{{- with $.Values.podAnnotations }}
annotations: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end -}}

{{- define "agentui.podSpec" -}}
# A Service's own variables would start with AGENTUI_ too.
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  seccompProfile: {type: RuntimeDefault}
{{- range $key := list "imagePullSecrets" "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
{{- with get $.Values $key }}
{{ dict $key . | toYaml }}
{{- end }}
{{- end }}
{{- end -}}

{{- define "agentui.container" -}}
image: {{ include "agentui.image" . | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
env:
  - {name: RUST_LOG, value: {{ .Values.logLevel | quote }}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
readinessProbe:
  httpGet: {path: /readyz, port: admin}
  periodSeconds: 2
  timeoutSeconds: 2
livenessProbe:
  httpGet: {path: /healthz, port: admin}
  timeoutSeconds: 5
terminationMessagePolicy: FallbackToLogsOnError
{{- end -}}

{{- define "agentui.sharedArgs" -}}
- --admin-listen=:{{ .Values.ports.admin }}
- --log-format={{ .Values.logFormat }}
{{- if .Values.catalog }}
- --catalog=/etc/agentui/catalog/catalog.yaml
{{- end }}
{{- end -}}
