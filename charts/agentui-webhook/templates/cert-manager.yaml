{{- include "agentui.defaults" . -}}
{{- if eq .Values.tls.mode "cert-manager" }}
{{- $name := include "agentui.name" . }}
{{- if not .Values.tls.issuerRef }}
# A self-signed leaf would change the trust root at each renewal, so leaves get a CA.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {{- include "agentui.metadata" (list . "-root") | nindent 2 }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{- include "agentui.metadata" (list . "-ca") | nindent 2 }}
spec:
  isCA: true
  commonName: agentui-webhook CA
  secretName: {{ $name }}-ca
  duration: 87600h0m0s
  # With the same key, leaves stay valid across the CA's own renewal.
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Never}
  issuerRef: {kind: Issuer, name: {{ $name }}-root}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {{- include "agentui.metadata" (list . "-ca") | nindent 2 }}
spec:
  ca: {secretName: {{ $name }}-ca}
---
{{- end }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{- include "agentui.metadata" (list . "") | nindent 2 }}
spec:
  secretName: {{ include "agentui.tlsSecret" . }}
  dnsNames: [{{ $name }}.{{ include "agentui.namespace" . }}.svc]
  usages: [digital signature, key encipherment, server auth]
  privateKey: {rotationPolicy: Always}
  issuerRef: {{- .Values.tls.issuerRef | default (dict "kind" "Issuer" "name" (printf "%s-ca" $name)) | toYaml | nindent 4 }}
{{- end }}
