apiVersion: agentprimitives.authzed.com/v1alpha1
kind: MCPServer
metadata:
  name: NAME
spec:
  name: NAME
  version: v1
  # Put your server's address here.
  server: {url: "https://desk.example.com/mcp", transport: streamable-http}
  # Lets pages call this server.
  mcpUiAppTools: {enabled: true}
  # Each type that a permission's check names must be defined here.
  spicedbSchema:
    resources:
      - name: desk
        standing: session-only
        relations: [{name: member, subjectType: user}]
        permissions: [{name: view, expr: member}, {name: edit, expr: member}]
  tools:
    - name: list
      intent: List the open tickets.
      # A page can call only a tool that the model cannot.
      visibility: [app]
      # A binding can read only a tool that is read-only, both here and in its permission.
      effects: {readOnly: true}
      permission:
        stateImpact: readonly
        check: {resourceType: desk, resourceIDExpr: '"main"', permission: view}
