{{/* What the Pods share. By default they meet the restricted Pod Security profile. */}}

{{/* Takes the root and the name of the Pods' selector. */}}
{{- define "agentui.podMetadata" -}}
{{- $ := first . -}}
{{- include "agentui.labelsAndAnnotations" (list $ (merge (include (last .) $ | fromYaml) $.Values.podLabels) $.Values.podAnnotations) -}}
{{- end -}}

{{- define "agentui.podSpec" -}}
# A Service's own variables would start with AGENTUI_ too.
enableServiceLinks: false
securityContext: {{- include "agentui.withoutEmpty" .Values.podSecurityContext | nindent 2 }}
{{- $secrets := list }}
{{- range concat .Values.imagePullSecrets .Values.global.imagePullSecrets }}
{{- $secrets = append $secrets (ternary (dict "name" .) . (kindIs "string" .)) }}
{{- end }}
{{- $settings := pick .Values "nodeSelector" "tolerations" "affinity" }}
{{- $_ := set $settings "imagePullSecrets" (uniq $secrets) }}
{{- $_ := set $settings "priorityClassName" (.Values.priorityClassName | default .Values.global.priorityClassName) }}
{{- range $key, $value := $settings }}
{{- with $value }}
{{ dict $key . | toYaml }}
{{- end }}
{{- end }}
{{- end -}}

{{- define "agentui.container" -}}
image: {{ include "agentui.image" . | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
securityContext: {{- include "agentui.withoutEmpty" .Values.securityContext | nindent 2 }}
terminationMessagePolicy: FallbackToLogsOnError
{{- end -}}

{{- define "agentui.daemon" -}}
{{ include "agentui.container" . }}
{{- $names := list }}
{{- range .Values.extraEnv }}{{ $names = append $names .name }}{{ end }}
{{- /* With the two thresholds, glibc hands large blocks back at once, and a burst stays under the memory limit. */}}
{{- $ours := dict "RUST_LOG" .Values.logLevel "MALLOC_MMAP_THRESHOLD_" "2097152" "MALLOC_TRIM_THRESHOLD_" "4194304" }}
{{- $env := list }}
{{- range $name, $value := $ours }}
{{- if not (has $name $names) }}{{ $env = append $env (dict "name" $name "value" $value) }}{{ end }}
{{- end }}
env: {{- concat $env .Values.extraEnv | toYaml | nindent 2 }}
readinessProbe:
  httpGet: {path: /readyz, port: admin}
  periodSeconds: 2
  timeoutSeconds: 2
livenessProbe:
  httpGet: {path: /healthz, port: admin}
  timeoutSeconds: 5
{{- end -}}

{{- define "agentui.sharedArgs" -}}
- --admin-listen=:{{ .Values.ports.admin }}
- --log-format={{ .Values.logFormat }}
{{- range $file := list "catalog" "policy" }}
{{- if index $.Values $file }}
- --{{ $file }}=/etc/agentui/{{ $file }}/{{ $file }}.yaml
{{- end }}
{{- end }}
- --enforcement={{ .Values.enforcement }}
{{- range $name := .Values.findings.deny }}
{{- if has $name $.Values.findings.allow }}
{{- fail (printf "%s is in both findings.deny and findings.allow. Keep one." $name) }}
{{- end }}
- --deny={{ $name }}
{{- end }}
{{- range .Values.findings.allow }}
- --allow={{ . }}
{{- end }}
{{- end -}}

{{/* Ends the Pod's only container, and then the Pod. Takes the root and the sources of its own volumes, by name. */}}
{{- define "agentui.volumes" -}}
{{- $ := first . -}}
{{- $own := last . -}}
{{- range $file := list "catalog" "policy" }}
{{- if index $.Values $file }}
{{- $_ := set $own $file (dict "configMap" (dict "name" (include "agentui.fileName" (list $ $file)))) }}
{{- end }}
{{- end }}
{{- $mounts := list }}
{{- $volumes := list }}
{{- range $name, $source := $own }}
{{- $mounts = append $mounts (dict "name" $name "mountPath" (print "/etc/agentui/" $name) "readOnly" true) }}
{{- $volumes = append $volumes (set $source "name" $name) }}
{{- end }}
{{- with concat $mounts $.Values.extraVolumeMounts }}
    volumeMounts: {{- toYaml . | nindent 6 }}
{{- end }}
{{- with concat $volumes $.Values.extraVolumes }}
volumes: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end -}}
