{{- include "agentui.defaults" . -}}
{{- $isSelf := eq .Values.tls.mode "self" }}
{{- if .Values.serviceAccount.create }}
{{ include "agentui.serviceAccount" (list . "") }}
{{- end }}
{{- if and .Values.rbac.create (or $isSelf .Values.grants.enabled) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- include "agentui.clusterMetadata" (list . "") | nindent 2 }}
rules:
  {{- if $isSelf }}
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [{{ include "agentui.name" . }}]
    verbs: [get, list, watch, patch]
  {{- end }}
  {{- if .Values.grants.enabled }}
  - apiGroups: [agentprimitives.authzed.com]
    resources: [agentclasses, mcpservers, agentuis]
    verbs: [list, watch]
  {{- end }}
---
{{ include "agentui.binding" (list . "ClusterRole" "") }}
{{- end }}
{{- if and .Values.rbac.create $isSelf }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "agentui.metadata" (list . "") | nindent 2 }}
rules:
  # With a name, create allows only a server-side apply of that one Secret.
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [{{ include "agentui.tlsSecret" . }}]
    verbs: [get, list, watch, create, patch, update]
---
{{ include "agentui.binding" (list . "Role" "") }}
{{- end }}
