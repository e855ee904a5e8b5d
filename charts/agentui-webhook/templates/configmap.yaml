{{- include "agentui.defaults" . -}}
{{- if .Values.catalog }}
{{- with (include "agentui.catalog" . | fromYaml).components }}
{{- range $name, $component := . }}
{{- if kindIs "map" $component }}
{{- range $key, $prop := $component.props }}
{{- include "agentui.checkType" (list (printf "catalog.components.%s.props.%s" $name $key) $prop) }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
# Kept, since the Pods of the last catalog go on serving, and may restart, when those of a new one cannot start.
apiVersion: v1
kind: ConfigMap
{{- $keep := dict "helm.sh/resource-policy" "keep" "argocd.argoproj.io/sync-options" "Prune=false" "argocd.argoproj.io/compare-options" "IgnoreExtraneous" }}
{{- $own := dict "name" (include "agentui.catalogName" .) "labels" (dict "app.kubernetes.io/component" "catalog") "annotations" $keep }}
metadata: {{- include "agentui.metadata" (list . "" $own) | nindent 2 }}
data: {{- dict "catalog.yaml" (include "agentui.catalog" .) | toYaml | nindent 2 }}
{{- end }}
{{- if .Values.tls.clientCA }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "agentui.metadata" (list . "-client-ca") | nindent 2 }}
data: {{- dict "ca.crt" .Values.tls.clientCA | toYaml | nindent 2 }}
{{- end }}
