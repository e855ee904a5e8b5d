{{- include "agentui.defaults" . -}}
{{- if .Values.rbac.create }}
{{- $name := printf "%s-test" (include "agentui.name" .) }}
{{- /* A dry run needs the right to create, so the role goes as soon as the test has ended. The Pod stays, for its log. */}}
{{- $hook := dict "helm.sh/hook" "test" "helm.sh/hook-weight" "-1" "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded,hook-failed" }}
{{- $metadata := include "agentui.metadata" (list . "-test" (dict "annotations" $hook)) }}
apiVersion: v1
kind: ServiceAccount
metadata: {{- $metadata | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- $metadata | nindent 2 }}
rules:
  - apiGroups: [agentprimitives.authzed.com]
    resources: [agentuis]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- $metadata | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ include "agentui.namespace" . | quote }}}
---
apiVersion: v1
kind: Pod
{{- $own := dict "labels" (dict "app.kubernetes.io/component" "test") "annotations" (dict "helm.sh/hook" "test") }}
metadata: {{- include "agentui.metadata" (list . "-test" $own) | nindent 2 }}
spec:
  {{- include "agentui.podSpec" . | nindent 2 }}
  serviceAccountName: {{ $name }}
  restartPolicy: Never
  containers:
    - name: test
      {{- include "agentui.container" . | nindent 6 }}
      args: [self-test]
      resources: {{- include "agentui.withoutEmpty" .Values.resources | nindent 8 }}
{{- end }}
