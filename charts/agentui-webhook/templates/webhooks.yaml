{{- include "agentui.defaults" . -}}
{{- $name := include "agentui.name" . }}
{{- /* After a switch from self mode, this stops the old replicas from writing their CA back. */}}
{{- $annotations := dict "agentui-webhook/tls-mode" .Values.tls.mode }}
{{- if eq .Values.tls.mode "cert-manager" }}
{{- $_ := set $annotations "cert-manager.io/inject-ca-from" (printf "%s/%s" (include "agentui.namespace" .) $name) }}
{{- end }}
{{- range $kind, $route := dict "Mutating" "mutate" "Validating" "validate" }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: {{ $kind }}WebhookConfiguration
metadata: {{- include "agentui.clusterMetadata" (list $ "" (dict "annotations" (merge $annotations $.Values.webhookAnnotations))) | nindent 2 }}
webhooks:
  - name: {{ $route }}.agentuis.agentprimitives.authzed.com
    admissionReviewVersions: [v1]
    sideEffects: None
    # Defaults are a convenience, so only the validating webhook may block a write.
    failurePolicy: {{ ternary "Ignore" (include "agentui.failurePolicy" $) (eq $route "mutate") }}
    timeoutSeconds: {{ $.Values.timeoutSeconds }}
    clientConfig: {{- include "agentui.clientConfig" (list $ $route) | nindent 6 }}
    rules:
      - apiGroups: [agentprimitives.authzed.com]
        apiVersions: [v1alpha1]
        resources: [agentuis]
        operations: [CREATE, UPDATE]
        scope: Namespaced
    {{- with $.Values.namespaceSelector }}
    namespaceSelector: {{- toYaml . | nindent 6 }}
    {{- end }}
    {{- with $.Values.objectSelector }}
    objectSelector: {{- toYaml . | nindent 6 }}
    {{- end }}
    matchConditions:
      {{- if eq $route "mutate" }}
      # An unchanged spec is never patched, so it needs no call.
      - name: spec-is-new-or-changed
        expression: "oldObject == null || object.?spec != oldObject.?spec"
      {{- else }}
      # Lets finalizers be removed while the webhook is down, but no edit of the spec.
      - name: not-only-finishing-a-deletion
        expression: "!(oldObject != null && has(object.metadata.deletionTimestamp) && object.?spec == oldObject.?spec)"
      {{- end }}
      {{- with $.Values.matchConditions }}
      {{- toYaml . | nindent 6 }}
      {{- end }}
  {{- if and (eq $route "validate") $.Values.grants.enabled }}
  # This entry only warns of what a write breaks, so it must never block that write or hold it up for long.
  - name: neighbours.agentuis.agentprimitives.authzed.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Ignore
    timeoutSeconds: {{ min 2 $.Values.timeoutSeconds }}
    clientConfig: {{- include "agentui.clientConfig" (list $ $route) | nindent 6 }}
    rules:
      - apiGroups: [agentprimitives.authzed.com]
        apiVersions: [v1alpha1]
        resources: [agentclasses, mcpservers]
        operations: [CREATE, UPDATE, DELETE]
        scope: Namespaced
      - apiGroups: [agentprimitives.authzed.com]
        apiVersions: [v1alpha1]
        resources: [agentuis]
        operations: [DELETE]
        scope: Namespaced
    {{- with $.Values.namespaceSelector }}
    namespaceSelector: {{- toYaml . | nindent 6 }}
    {{- end }}
    matchConditions:
      - name: spec-is-new-changed-or-gone
        expression: "object == null || oldObject == null || object.?spec != oldObject.?spec"
  {{- end }}
{{- end }}
