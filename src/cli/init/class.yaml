apiVersion: agentprimitives.authzed.com/v1alpha1
kind: AgentClass
metadata:
  name: NAME
spec:
  systemPrompt: {inline: You help with tickets.}
  # A page calls a server's tools by this name, "_" and their own.
  mcpServers:
    - {name: desk, ref: NAME}
  agentUI:
    ref: NAME
    # The tools that the page may call.
    grantedTools: [desk_list]
  # Lets the agent fill the page's hooks.
  capabilities: {update_view: {}}
