{{- if .Values.observer.enabled }}
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "agentui.metadata" (list . "-observer") | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- include "agentui.clusterMetadata" (list . "-observer") | nindent 2 }}
rules:
  - apiGroups: [agentprimitives.authzed.com]
    resources: [agentuis, agentclasses]
    verbs: [list, watch]
  - apiGroups: [agentprimitives.authzed.com]
    resources: [agentuis/status]
    verbs: [patch]
---
{{ include "agentui.binding" (list . "ClusterRole" "-observer") }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "agentui.metadata" (list . "-observer") | nindent 2 }}
spec:
  replicas: 1
  # Two with different catalogs would overwrite each other's status.
  strategy: {type: Recreate}
  selector:
    matchLabels: {{- include "agentui.observerSelector" . | nindent 6 }}
  template:
    metadata: {{- include "agentui.podMetadata" (list . "agentui.observerSelector") | nindent 6 }}
    spec:
      {{- include "agentui.podSpec" . | nindent 6 }}
      serviceAccountName: {{ include "agentui.name" . }}-observer
      containers:
        - name: observer
          {{- include "agentui.container" . | nindent 10 }}
          args:
            - observe
            {{- include "agentui.sharedArgs" . | nindent 12 }}
          ports:
            - {name: admin, containerPort: {{ .Values.ports.admin }}}
          resources: {{- toYaml .Values.observer.resources | nindent 12 }}
          {{- if .Values.catalog }}
          volumeMounts:
            - {name: catalog, mountPath: /etc/agentui/catalog, readOnly: true}
      volumes:
        - name: catalog
          configMap: {name: {{ include "agentui.catalogName" . }}}
          {{- end }}
{{- end }}
