{{- include "agentui.defaults" . -}}
{{- with .Values.podDisruptionBudget }}
{{- if .enabled }}
{{- $budget := include "agentui.withoutEmpty" (pick . "minAvailable" "maxUnavailable") | fromYaml }}
{{- if gt (len $budget) 1 }}
{{- fail "podDisruptionBudget sets both minAvailable and maxUnavailable. Keep one." }}
{{- end }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "agentui.metadata" (list $ "") | nindent 2 }}
spec:
  {{- $budget | default (dict "maxUnavailable" 1) | toYaml | nindent 2 }}
  # A replica that is not ready protects nothing, and must not hold up a drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "agentui.webhookSelector" $ | nindent 6 }}
{{- end }}
{{- end }}
