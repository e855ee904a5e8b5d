{{- include "agentui.defaults" . -}}
{{- if .Values.rbac.create }}
{{- $name := printf "%s-self-test" (include "agentui.name" .) }}
{{- $namespace := include "agentui.namespace" . }}
{{- $metadata := include "agentui.metadata" (list . "-self-test") }}
# Only the Pod is a hook. Helm leaves hooks behind, and these rights must end with the release.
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
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ $namespace | quote }}}
---
# A dry run needs the right to create, and RBAC cannot limit that right to dry runs.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {{- include "agentui.clusterMetadata" (list . "-self-test") | nindent 2 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [agentprimitives.authzed.com]
        apiVersions: ["*"]
        resources: [agentuis]
        operations: [CREATE]
  matchConditions:
    - name: is-the-self-test
      expression: request.userInfo.username == 'system:serviceaccount:{{ $namespace }}:{{ $name }}'
  validations:
    - message: this account may make only dry runs
      expression: request.?dryRun.orValue(false)
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {{- include "agentui.clusterMetadata" (list . "-self-test") | nindent 2 }}
spec:
  policyName: {{ $name }}
  validationActions: [Deny]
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
