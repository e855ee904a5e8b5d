{{- include "agentui.defaults" . -}}
{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "agentui.metadata" (list . "") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "agentui.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    {{- range $port := list "webhook" "admin" }}
    - ports:
        - {protocol: TCP, port: {{ $port }}}
      {{- with get $.Values.networkPolicy (printf "%sFrom" $port) }}
      from: {{- toYaml . | nindent 8 }}
      {{- end }}
    {{- end }}
{{- end }}
