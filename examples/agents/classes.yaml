# One class for each sound page among the examples.
apiVersion: agentprimitives.authzed.com/v1alpha1
kind: AgentClass
metadata:
  name: tickets-agent
spec:
  systemPrompt: {inline: You help with tickets.}
  mcpServers:
    - {name: desk, ref: desk-api}
  agentUI:
    ref: tickets
    grantedTools: [desk_list, desk_open]
---
apiVersion: agentprimitives.authzed.com/v1alpha1
kind: AgentClass
metadata:
  name: briefing-agent
spec:
  systemPrompt: {inline: You sum up the night.}
  agentUI:
    ref: briefing
  capabilities: {update_view: {}}
---
apiVersion: agentprimitives.authzed.com/v1alpha1
kind: AgentClass
metadata:
  name: legacy-slots-agent
spec:
  systemPrompt: {inline: You answer questions.}
  agentUI:
    ref: legacy-slots
  capabilities: {update_view: {}}
---
apiVersion: agentprimitives.authzed.com/v1alpha1
kind: AgentClass
metadata:
  name: gallery-agent
spec:
  systemPrompt: {inline: You help with tickets.}
  mcpServers:
    - {name: desk, ref: desk-api}
  agentUI:
    ref: gallery
    grantedTools: [desk_list, desk_volume, desk_open, desk_close]
  capabilities: {update_view: {}}
---
apiVersion: agentprimitives.authzed.com/v1alpha1
kind: AgentClass
metadata:
  name: triage-agent
spec:
  systemPrompt: {inline: You sort new tickets.}
  agentUI:
    ref: triage
  capabilities: {update_view: {}}
---
apiVersion: agentprimitives.authzed.com/v1alpha1
kind: AgentClass
metadata:
  name: support-desk-agent
spec:
  systemPrompt: {inline: You help with orders.}
  mcpServers:
    - {name: orders, ref: orders-api}
  agentUI:
    ref: support-desk
    grantedTools: [orders_refund]
  capabilities: {update_view: {}}
