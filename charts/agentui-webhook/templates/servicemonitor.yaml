{{- if .Values.serviceMonitor.enabled }}
# Covers the webhook and the observer, ready or not.
apiVersion: v1
kind: Service
metadata: {{- include "agentui.metadata" (list . "-metrics") | nindent 2 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {{- include "agentui.selector" . | nindent 4 }}
  ports:
    - {name: admin, port: {{ .Values.ports.admin }}, targetPort: admin}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "agentui.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- merge (include "agentui.labels" . | fromYaml) (.Values.serviceMonitor.labels | default dict) | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "agentui.selector" . | nindent 6 }}
  endpoints:
    - {port: admin, path: /metrics}
{{- end }}
