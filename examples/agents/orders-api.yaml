# The tool of ../support-desk-page.yaml.
apiVersion: agentprimitives.authzed.com/v1alpha1
kind: MCPServer
metadata:
  name: orders-api
spec:
  name: orders-api
  version: v1
  server: {url: "https://orders-api.example.com/mcp", transport: streamable-http}
  mcpUiAppTools: {enabled: true}
  spicedbSchema:
    resources:
      - name: desk
        standing: session-only
        relations: [{name: member, subjectType: user}]
        permissions: [{name: view, expr: member}, {name: edit, expr: member}]
  tools:
    - name: refund
      intent: Refund an order.
      visibility: [app]
      args: {allowedFields: [order]}
      permission:
        stateImpact: readwrite
        check: {resourceType: desk, resourceIDExpr: '"main"', permission: edit}
