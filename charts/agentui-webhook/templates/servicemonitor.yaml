{{- include "agentui.defaults" . -}}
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
metadata: {{- include "agentui.metadata" (list . "" (pick .Values.serviceMonitor "labels")) | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "agentui.selector" . | nindent 6 }}
  endpoints:
    {{- $timing := include "agentui.withoutEmpty" (pick .Values.serviceMonitor "interval" "scrapeTimeout") | fromYaml }}
    - {{ merge (dict "port" "admin" "path" "/metrics") $timing | toJson }}
{{- end }}
