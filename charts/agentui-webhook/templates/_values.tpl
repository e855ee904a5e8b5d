{{/*
Every template starts with this. Helm deletes a key whose value is null, and --reuse-values lacks the keys of
a newer chart, so each missing one gets its default back. A template cannot read values.yaml, hence the copy.
*/}}
{{- define "agentui.defaults" -}}
{{- include "agentui.fill" (list .Values (.Files.Get "files/defaults.json" | fromJson)) -}}
{{- end -}}

{{- define "agentui.fill" -}}
{{- $values := first . -}}
{{- range $key, $default := last . -}}
{{- if kindIs "invalid" (index $values $key) -}}
{{- $_ := set $values $key $default -}}
{{- else if and (kindIs "map" $default) (kindIs "map" (index $values $key)) -}}
{{- include "agentui.fill" (list (index $values $key) $default) -}}
{{- end -}}
{{- end -}}
{{- end -}}

{{/* A map as YAML, without the entries that are null or "", at any depth. */}}
{{- define "agentui.withoutEmpty" -}}
{{- $kept := dict -}}
{{- range $key, $value := . -}}
{{- if kindIs "map" $value -}}
{{- $_ := set $kept $key (include "agentui.withoutEmpty" $value | fromYaml) -}}
{{- else if not (or (kindIs "invalid" $value) (eq (toString $value) "")) -}}
{{- $_ := set $kept $key $value -}}
{{- end -}}
{{- end -}}
{{ toYaml $kept }}
{{- end -}}

{{/* The schema cannot see into a catalog that is text, so this checks the commonest mistake. Takes a path and a prop. */}}
{{- define "agentui.checkType" -}}
{{- $path := first . -}}
{{- $prop := last . -}}
{{- $types := list "string" "integer" "number" "boolean" "list" "object" -}}
{{- if not (and (kindIs "map" $prop) (has (index $prop "type") $types)) -}}
{{- fail (printf "%s needs a type, which is one of %s. Try the file with: agentui catalog --catalog FILE" $path (join ", " $types)) -}}
{{- end -}}
{{- range $key, $inner := pick $prop "items" "values" -}}
{{- if $inner }}{{ include "agentui.checkType" (list (printf "%s.%s" $path $key) $inner) }}{{ end -}}
{{- end -}}
{{- range $key, $inner := $prop.props -}}
{{- include "agentui.checkType" (list (printf "%s.props.%s" $path $key) $inner) -}}
{{- end -}}
{{- end -}}
