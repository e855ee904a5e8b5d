{{- include "agentui.defaults" . -}}
apiVersion: v1
kind: Service
metadata: {{- include "agentui.metadata" (list . "") | nindent 2 }}
spec:
  selector: {{- include "agentui.webhookSelector" . | nindent 4 }}
  ports:
    - {name: webhook, port: {{ .Values.service.port }}, targetPort: webhook}
