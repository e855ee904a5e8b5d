{{- include "agentui.defaults" . -}}
{{- if .Values.observer.enabled }}
{{- if .Values.serviceAccount.create }}
{{ include "agentui.serviceAccount" (list . "-observer") }}
{{- end }}
{{- if .Values.rbac.create }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- include "agentui.clusterMetadata" (list . "-observer") | nindent 2 }}
rules:
  - apiGroups: [agentprimitives.authzed.com]
    resources: [agentuis, agentclasses, mcpservers]
    verbs: [list, watch]
  {{- if not .Values.observer.readOnly }}
  - apiGroups: [agentprimitives.authzed.com]
    resources: [agentuis/status]
    verbs: [patch]
  {{- end }}
  {{- if .Values.observer.reports }}
  - apiGroups: [openreports.io]
    resources: [reports]
    verbs: [list, watch, create, patch, delete]
  - apiGroups: [wgpolicyk8s.io]
    resources: [policyreports]
    verbs: [list, watch, create, patch, delete]
  {{- end }}
---
{{ include "agentui.binding" (list . "ClusterRole" "-observer") }}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "agentui.metadata" (list . "-observer") | nindent 2 }}
spec:
  replicas: 1
  # The old one stays until the new one is ready, so a faulty catalog or policy leaves it running.
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {{- include "agentui.observerSelector" . | nindent 6 }}
  template:
    metadata: {{- include "agentui.podMetadata" (list . "agentui.observerSelector") | nindent 6 }}
    spec:
      {{- include "agentui.podSpec" . | nindent 6 }}
      serviceAccountName: {{ include "agentui.account" (list . "-observer") | quote }}
      automountServiceAccountToken: true
      containers:
        - name: observer
          {{- include "agentui.daemon" . | nindent 10 }}
          args:
            - observe
            {{- include "agentui.sharedArgs" . | nindent 12 }}
            - --cache-size={{ .Values.observer.cacheSize }}
            {{- if .Values.observer.readOnly }}
            - --read-only
            {{- end }}
            {{- if .Values.observer.reports }}
            - --reports
            {{- end }}
          ports:
            - {name: admin, containerPort: {{ .Values.ports.admin }}}
          resources: {{- include "agentui.withoutEmpty" .Values.observer.resources | nindent 12 }}
      {{- include "agentui.volumes" (list . dict) | nindent 6 }}
{{- end }}
