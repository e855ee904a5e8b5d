{{- if .Values.catalog }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "agentui.catalogName" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "agentui.labels" . | nindent 4 }}
data: {{- dict "catalog.yaml" (include "agentui.catalog" .) | toYaml | nindent 2 }}
{{- end }}
{{- if .Values.tls.clientCA }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "agentui.metadata" (list . "-client-ca") | nindent 2 }}
data: {{- dict "ca.crt" .Values.tls.clientCA | toYaml | nindent 2 }}
{{- end }}
