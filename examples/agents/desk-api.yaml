# The tools of ../good/tickets.yaml and ../gallery.yaml. Their classes put "desk_" before each name.
apiVersion: agentprimitives.authzed.com/v1alpha1
kind: MCPServer
metadata:
  name: desk-api
spec:
  name: desk-api
  version: v1
  server: {url: "https://desk-api.example.com/mcp", transport: streamable-http}
  mcpUiAppTools: {enabled: true}
  spicedbSchema:
    resources:
      - name: desk
        standing: session-only
        relations: [{name: member, subjectType: user}]
        permissions: [{name: view, expr: member}, {name: edit, expr: member}]
  tools:
    - name: list
      intent: List the open tickets of a queue.
      visibility: [app]
      args: {allowedFields: [queue, since]}
      effects: {readOnly: true}
      permission:
        stateImpact: readonly
        check: {resourceType: desk, resourceIDExpr: '"main"', permission: view}
    - name: volume
      intent: Count the tickets of each day.
      visibility: [app]
      args: {allowedFields: [since]}
      effects: {readOnly: true}
      permission:
        stateImpact: readonly
        check: {resourceType: desk, resourceIDExpr: '"main"', permission: view}
    - name: open
      intent: Open a ticket.
      visibility: [app]
      args: {allowedFields: [queue, subject, details]}
      permission:
        stateImpact: readwrite
        check: {resourceType: desk, resourceIDExpr: '"main"', permission: edit}
    - name: close
      intent: Close a ticket.
      visibility: [app]
      args: {allowedFields: [id]}
      permission:
        stateImpact: readwrite
        check: {resourceType: desk, resourceIDExpr: '"main"', permission: edit}
