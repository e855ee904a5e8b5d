apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "agentui.metadata" (list . "") | nindent 2 }}
spec:
  maxUnavailable: 1
  # A replica that is not ready protects nothing, and must not hold up a drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "agentui.webhookSelector" . | nindent 6 }}
