{{- include "agentui.defaults" . -}}
{{- if .Values.crd.install }}
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
# Kept, since deleting the CRD would delete every AgentUI.
{{- $keep := dict "helm.sh/resource-policy" "keep" "argocd.argoproj.io/sync-options" "Prune=false,Delete=false" }}
{{- $own := dict "name" "agentuis.agentprimitives.authzed.com" "annotations" $keep }}
metadata: {{- include "agentui.clusterMetadata" (list . "" $own) | nindent 2 }}
spec:
  group: agentprimitives.authzed.com
  scope: Namespaced
  names:
    kind: AgentUI
    listKind: AgentUIList
    plural: agentuis
    singular: agentui
    shortNames: [aui]
    categories: [authzed, spicebox]
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Valid, type: string, jsonPath: '.status.conditions[?(@.type=="Valid")].status'}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        openAPIV3Schema:
          type: object
          description: A page for an AI agent's session.
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              type: object
              properties:
                displayName: {type: string, description: The page's label. Empty means the object's name.}
                chrome:
                  type: object
                  properties:
                    initialState: {type: string, enum: [expanded, collapsed], description: Absent means expanded.}
                view: {x-kubernetes-preserve-unknown-fields: true, description: "The page: one node."}
                slots:
                  type: array
                  description: The legacy form of the page.
                  items:
                    type: object
                    required: [name]
                    properties:
                      name: {type: string}
                      agentWritable: {type: boolean}
                      default: {x-kubernetes-preserve-unknown-fields: true}
                tools:
                  type: array
                  description: The tools that the page asks for.
                  items: {type: string, pattern: "^[a-z0-9_-]{1,128}$"}
                actions:
                  type: array
                  description: What controls may fire.
                  items:
                    type: object
                    required: [name]
                    properties:
                      name: {type: string, pattern: "^[a-zA-Z0-9_.-]{1,64}$"}
                      tool: {type: string, pattern: "^[a-z0-9_-]{1,128}$"}
                      prompt: {type: string, maxLength: 2000}
                      inputs:
                        type: array
                        items: {type: string, pattern: "^[a-zA-Z0-9_.-]{1,64}$"}
                      args: {x-kubernetes-preserve-unknown-fields: true}
            status:
              type: object
              properties:
                eligibleTools:
                  type: array
                  description: The requested tools that some AgentClass grants. Never an input to authorization.
                  items: {type: string}
                hooks:
                  type: array
                  description: The regions that the agent may fill, while the page is valid.
                  items:
                    type: object
                    required: [name]
                    properties:
                      name: {type: string}
                      intent: {type: string}
                      allowedComponents:
                        type: array
                        items: {type: string}
                conditions:
                  type: array
                  items:
                    type: object
                    required: [type, status, reason, message, lastTransitionTime]
                    properties:
                      type: {type: string}
                      status: {type: string, enum: ["True", "False", Unknown]}
                      reason: {type: string}
                      message: {type: string, maxLength: 32768}
                      lastTransitionTime: {type: string, format: date-time}
                      observedGeneration: {type: integer, format: int64}
{{- end }}
