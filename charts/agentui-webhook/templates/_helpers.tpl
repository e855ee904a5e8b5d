{{/* A valid Service name for any release, and short enough for every suffix that the templates add. */}}
{{- define "agentui.name" -}}
{{- $name := ternary .Release.Name (printf "agentui-%s" .Release.Name) (hasPrefix "agentui" .Release.Name) -}}
{{- $name | replace "." "-" | trunc 53 | trimSuffix "-" -}}
{{- end -}}

{{- define "agentui.selector" -}}
app.kubernetes.io/name: {{ .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "agentui.webhookSelector" -}}
{{ include "agentui.selector" . }}
app.kubernetes.io/component: webhook
{{- end -}}

{{- define "agentui.observerSelector" -}}
{{ include "agentui.selector" . }}
app.kubernetes.io/component: observer
{{- end -}}

{{- define "agentui.labels" -}}
{{ include "agentui.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{/* Takes the root and a suffix for the name. */}}
{{- define "agentui.clusterMetadata" -}}
{{- $ := first . -}}
name: {{ include "agentui.name" $ }}{{ last . }}
labels: {{- include "agentui.labels" $ | nindent 2 }}
{{- end -}}

{{- define "agentui.metadata" -}}
namespace: {{ (first .).Release.Namespace | quote }}
{{ include "agentui.clusterMetadata" . }}
{{- end -}}

{{- define "agentui.image" -}}
{{- if not .Values.image.repository -}}
{{- fail `image.repository is not set. No image is published, so build one and push it:

  docker build -t REGISTRY/agentui-webhook:0.1.0 .
  docker push REGISTRY/agentui-webhook:0.1.0

Then add --set image.repository=REGISTRY/agentui-webhook` -}}
{{- end -}}
{{- $tag := .Values.image.tag | default .Chart.AppVersion -}}
{{- if regexMatch "[:@][^/]*$" .Values.image.repository -}}
{{- if and .Values.image.tag (not (contains "@" .Values.image.repository)) -}}
{{- fail "image.repository ends in a tag, and image.tag is set too. Keep one." -}}
{{- end -}}
{{ .Values.image.repository }}
{{- else -}}
{{- /* Helm reads a number in a values file as a float, which would print with an exponent. */ -}}
{{ .Values.image.repository }}:{{ ternary $tag (int64 $tag) (kindIs "string" $tag) }}
{{- end -}}
{{- end -}}

{{/* Each mode has a Secret of its own, so that a switch never overwrites another's keys. */}}
{{- define "agentui.tlsSecret" -}}
{{- if eq .Values.tls.mode "secret" -}}
{{ required "tls.mode=secret needs tls.secretName, the name of your TLS Secret" .Values.tls.secretName }}
{{- else -}}
{{ include "agentui.name" . }}{{ ternary "-keys" "-tls" (eq .Values.tls.mode "self") }}
{{- end -}}
{{- end -}}

{{- define "agentui.catalog" -}}
{{- if and (kindIs "string" .Values.catalog) (not (contains ":" .Values.catalog)) -}}
{{- fail "catalog takes a file's content, not its name. Use --set-file catalog=FILE." -}}
{{- end -}}
{{- if kindIs "string" .Values.catalog }}{{ .Values.catalog }}{{ else }}{{ toYaml .Values.catalog }}{{ end -}}
{{- end -}}

{{/* Named by its content: a change replaces the Pods, and a faulty catalog never reaches the old ones. */}}
{{- define "agentui.catalogName" -}}
{{ include "agentui.name" . }}-catalog-{{ include "agentui.catalog" . | sha256sum | trunc 8 }}
{{- end -}}

{{- define "agentui.failurePolicy" -}}
{{ .Values.failurePolicy | default (ternary "Ignore" "Fail" (eq .Values.enforcement "warn")) }}
{{- end -}}

{{/* Binds a role to the account of the same name. Takes the root, the role's kind and a suffix. */}}
{{- define "agentui.binding" -}}
{{- $ := first . -}}
{{- $kind := index . 1 -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata: {{- include (ternary "agentui.metadata" "agentui.clusterMetadata" (eq $kind "Role")) (list $ (last .)) | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ include "agentui.name" $ }}{{ last . }}
subjects:
  - kind: ServiceAccount
    name: {{ include "agentui.name" $ }}{{ last . }}
    namespace: {{ $.Release.Namespace | quote }}
{{- end -}}
