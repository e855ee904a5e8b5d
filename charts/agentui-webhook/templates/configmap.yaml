{{- include "agentui.defaults" . -}}
{{- if .Values.catalog }}
{{- range $name, $component := (include "agentui.file" (list . "catalog") | fromYaml).components }}
{{- /* An entry with extend may name a prop that exists, which needs no type. */}}
{{- if and (kindIs "map" $component) (not $component.extend) }}
{{- range $key, $prop := $component.props }}
{{- include "agentui.checkType" (list (printf "catalog.components.%s.props.%s" $name $key) $prop) }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
{{- range $file := list "catalog" "policy" }}
{{- if index $.Values $file }}
---
# This outlives its revision, since its Pods go on serving, and may restart, when those of a new file cannot start.
# It is a hook because Helm cannot roll back to an ordinary resource that it has kept.
apiVersion: v1
kind: ConfigMap
{{- $keep := dict "helm.sh/resource-policy" "keep" "argocd.argoproj.io/sync-options" "Prune=false" "argocd.argoproj.io/compare-options" "IgnoreExtraneous" }}
{{- $_ := set $keep "helm.sh/hook" "pre-install,pre-upgrade,pre-rollback" }}
{{- $own := dict "name" (include "agentui.fileName" (list $ $file)) "labels" (dict "app.kubernetes.io/component" $file) "annotations" $keep }}
metadata: {{- include "agentui.metadata" (list $ "" $own) | nindent 2 }}
data: {{- dict (print $file ".yaml") (include "agentui.file" (list $ $file)) | toYaml | nindent 2 }}
{{- end }}
{{- end }}
{{- if .Values.tls.clientCA }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "agentui.metadata" (list . "-client-ca") | nindent 2 }}
data: {{- dict "ca.crt" .Values.tls.clientCA | toYaml | nindent 2 }}
{{- end }}
