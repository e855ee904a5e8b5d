{{- if or .Values.catalog .Values.tls.clientCA }}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "agentui.metadata" (list . "") | nindent 2 }}
data:
  {{- if .Values.catalog }}
  {{- dict "catalog.yaml" (include "agentui.catalog" .) | toYaml | nindent 2 }}
  {{- end }}
  {{- with .Values.tls.clientCA }}
  {{- dict "client-ca.crt" . | toYaml | nindent 2 }}
  {{- end }}
{{- end }}
