# Grants the tools of good/tickets.yaml. A real class has more fields.
apiVersion: agentprimitives.authzed.com/v1alpha1
kind: AgentClass
metadata:
  name: desk-agent
spec:
  agentUI:
    ref: tickets
    grantedTools: [desk_list, desk_open]
