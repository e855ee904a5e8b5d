{{- include "agentui.defaults" . -}}
{{- if eq .Values.tls.mode "self" }}
# RBAC cannot limit a patch to one field, and an account that may repoint a webhook's rules could
# read or change any resource. The checks name no fields, so they cover future ones too.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {{- include "agentui.clusterMetadata" (list . "") | nindent 2 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [admissionregistration.k8s.io]
        apiVersions: ["*"]
        resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
        operations: [UPDATE]
  matchConditions:
    - name: is-the-webhook
      expression: request.userInfo.username == 'system:serviceaccount:{{ include "agentui.namespace" . }}:{{ include "agentui.account" (list . "") }}'
  variables:
    - name: new
      expression: dyn(object)
    - name: old
      expression: dyn(oldObject)
    - name: metadata
      expression: >-
        [variables.new, variables.old].map(o, o.metadata
          .filter(k, !(k in ['managedFields', 'resourceVersion', 'generation'])).map(k, [dyn(k), o.metadata[k]]))
    - name: webhooks
      expression: >-
        [variables.new, variables.old].map(o, !has(o.webhooks) ? [] : o.webhooks.map(w,
          w.filter(k, k != 'clientConfig').map(k, [w.name, dyn(k), w[k]]) +
          w.clientConfig.filter(k, k != 'caBundle').map(k, [w.name, dyn(k), w.clientConfig[k]])))
  validations:
    - message: this account may change only caBundle
      expression: sets.equivalent(variables.metadata[0], variables.metadata[1])
    - message: this account may change only caBundle
      expression: >-
        size(variables.webhooks[0]) == size(variables.webhooks[1]) &&
        variables.webhooks[0].all(new, variables.webhooks[1].exists(old, sets.equivalent(new, old)))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {{- include "agentui.clusterMetadata" (list . "") | nindent 2 }}
spec:
  policyName: {{ include "agentui.name" . }}
  validationActions: [Deny]
{{- end }}
