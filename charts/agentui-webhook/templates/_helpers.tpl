{{/* A valid Service name for any release, and short enough for every suffix that the templates add. */}}
{{- define "agentui.name" -}}
{{- $stem := .Values.nameOverride | default "agentui" -}}
{{- $name := ternary .Release.Name (printf "%s-%s" $stem .Release.Name) (hasPrefix $stem .Release.Name) -}}
{{- .Values.fullnameOverride | default $name | replace "." "-" | trunc 53 | trimSuffix "-" -}}
{{- end -}}

{{- define "agentui.namespace" -}}
{{ .Values.namespaceOverride | default .Release.Namespace }}
{{- end -}}

{{/* Takes the root and a suffix for the name. */}}
{{- define "agentui.account" -}}
{{- $ := first . -}}
{{- if $.Values.serviceAccount.create -}}
{{ $.Values.serviceAccount.name | default (include "agentui.name" $) }}{{ last . }}
{{- else -}}
{{ required "serviceAccount.create=false needs serviceAccount.name, so that the default account gets no rights" $.Values.serviceAccount.name }}
{{- end -}}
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

{{/* Takes the root, and labels and annotations that beat the common ones. */}}
{{- define "agentui.labelsAndAnnotations" -}}
{{- $ := first . -}}
labels: {{- merge (dict) (index . 1) $.Values.commonLabels $.Values.global.commonLabels | toYaml | nindent 2 }}
{{- with merge (dict) (index . 2) $.Values.commonAnnotations }}
annotations: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end -}}

{{/* Takes the root and a suffix for the name, and optionally a dict with another name, labels and annotations. */}}
{{- define "agentui.clusterMetadata" -}}
{{- $ := first . -}}
{{- $own := ternary (last .) (dict) (eq (len .) 3) -}}
{{- $release := dict "app.kubernetes.io/version" $.Chart.AppVersion "app.kubernetes.io/managed-by" $.Release.Service -}}
{{- $labels := merge (include "agentui.selector" $ | fromYaml) $release ($own.labels | default dict) -}}
name: {{ $own.name | default (print (include "agentui.name" $) (index . 1)) | quote }}
{{ include "agentui.labelsAndAnnotations" (list $ $labels ($own.annotations | default dict)) }}
{{- end -}}

{{- define "agentui.metadata" -}}
namespace: {{ include "agentui.namespace" (first .) | quote }}
{{ include "agentui.clusterMetadata" . }}
{{- end -}}

{{- define "agentui.image" -}}
{{- if not .Values.image.repository -}}
{{- fail `image.repository is not set, and only a released chart has a default for it.
Set it to your own image, or push an image together with a chart that names it:

  make dist
  make push REGISTRY=HOST/PATH

Then install oci://HOST/PATH/charts/agentui-webhook` -}}
{{- end -}}
{{- $repository := .Values.image.repository -}}
{{- with .Values.global.imageRegistry | default .Values.image.registry -}}
{{- $repository = printf "%s/%s" (trimSuffix "/" .) (regexReplaceAll "^([^/]*[.:][^/]*|localhost)/" $repository "") -}}
{{- end -}}
{{- $tag := .Values.image.tag | default .Chart.AppVersion -}}
{{- if .Values.image.digest -}}
{{ regexReplaceAll "@.*$" $repository "" }}@{{ .Values.image.digest }}
{{- else if regexMatch "[:@][^/]*$" $repository -}}
{{- if and .Values.image.tag (not (contains "@" $repository)) -}}
{{- fail "image.repository ends in a tag, and image.tag is set too. Keep one." -}}
{{- end -}}
{{ $repository }}
{{- else -}}
{{- /* Helm reads a number in a values file as a float, which would print with an exponent. */ -}}
{{ $repository }}:{{ ternary $tag (int64 $tag) (kindIs "string" $tag) }}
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

{{/* The text of a file that Pods mount. Takes the root, and "catalog" or "policy". */}}
{{- define "agentui.file" -}}
{{- $value := index (first .).Values (last .) -}}
{{- if and (kindIs "string" $value) (contains "\x00" $value) -}}
{{- fail (printf "the file for %s is not UTF-8, and Helm keeps no other text. Save it as UTF-8." (last .)) -}}
{{- end -}}
{{- if and (kindIs "string" $value) (not (contains ":" $value)) -}}
{{- fail (printf "%s takes a file's content, not its name. Use --set-file %s=FILE." (last .) (last .)) -}}
{{- end -}}
{{- if kindIs "string" $value }}{{ $value }}{{ else }}{{ toYaml $value }}{{ end -}}
{{- end -}}

{{/* Its ConfigMap is named by its content: a change replaces the Pods, and a faulty file never reaches the old ones. */}}
{{- define "agentui.fileName" -}}
{{ include "agentui.name" (first .) }}-{{ last . }}-{{ include "agentui.file" . | sha256sum | trunc 8 }}
{{- end -}}

{{/* Takes the root and a route. */}}
{{- define "agentui.clientConfig" -}}
{{- $ := first . -}}
service:
  name: {{ include "agentui.name" $ }}
  namespace: {{ include "agentui.namespace" $ | quote }}
  port: {{ $.Values.service.port }}
  path: /{{ last . }}
{{- /* In the other modes it is written at run time, and survives upgrades only if absent here. */}}
{{- if eq $.Values.tls.mode "secret" }}
caBundle: {{ required "tls.mode=secret needs tls.caBundle; pass it with --set-file tls.caBundle=ca.crt" $.Values.tls.caBundle | b64enc }}
{{- end }}
{{- end -}}

{{/* One webhook serves all namespaces, so it fails open only if none is enforced. An unreadable policy may enforce one. */}}
{{- define "agentui.failurePolicy" -}}
{{- $enforces := ne .Values.enforcement "warn" -}}
{{- if .Values.policy -}}
{{- $policy := include "agentui.file" (list . "policy") | fromYaml -}}
{{- $enforces = or $enforces (hasKey $policy "Error") -}}
{{- if kindIs "slice" $policy.overrides -}}
{{- range $policy.overrides -}}
{{- if kindIs "map" . -}}
{{- $enforces = or $enforces (ne (.enforcement | default "warn" | toString) "warn") -}}
{{- end -}}
{{- end -}}
{{- end -}}
{{- end -}}
{{ .Values.failurePolicy | default (ternary "Fail" "Ignore" $enforces) }}
{{- end -}}

{{/* Names each namespace of an override that an earlier override matches first. */}}
{{- define "agentui.shadowedOverrides" -}}
{{- $overrides := (include "agentui.file" (list . "policy") | fromYaml).overrides -}}
{{- $earlier := list -}}
{{- range $position, $override := ternary $overrides list (kindIs "slice" $overrides) -}}
{{- if and (kindIs "map" $override) (kindIs "slice" $override.namespaces) -}}
{{- if $earlier -}}
{{- range regexFindAll (printf "(?m)^(%s)$" (join "|" $earlier)) (join "\n" $override.namespaces) -1 }}
In the policy, overrides[{{ $position }}] never applies to {{ quote . }}, since an earlier override matches first. Move it up.
{{ end -}}
{{- end -}}
{{- range $override.namespaces -}}
{{- $earlier = append $earlier (toString . | regexQuoteMeta | replace "\\*" ".*") -}}
{{- end -}}
{{- end -}}
{{- end -}}
{{- end -}}

{{/* Takes the root and a suffix for the name. */}}
{{- define "agentui.serviceAccount" -}}
{{- $ := first . -}}
apiVersion: v1
kind: ServiceAccount
{{- $own := dict "name" (include "agentui.account" .) "annotations" $.Values.serviceAccount.annotations }}
metadata: {{- include "agentui.metadata" (list $ "" $own) | nindent 2 }}
{{- end -}}

{{/* Binds a role to its account. Takes the root, the role's kind and a suffix. */}}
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
    name: {{ include "agentui.account" (list $ (last .)) | quote }}
    namespace: {{ include "agentui.namespace" $ | quote }}
{{- end -}}
