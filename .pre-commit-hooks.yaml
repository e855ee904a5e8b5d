# Both run the agentui that is on PATH, so that nobody has to compile it. docs/gitops.md shows their use.
- id: agentui-fix
  name: agentui check --fix
  description: Write the safe fixes into the staged AgentUI pages.
  entry: agentui check --fix --force-exclude --bundle .
  language: system
  files: (?i)\.(ya?ml|json)$
  require_serial: true

- id: agentui-check
  name: agentui check
  description: Check the staged AgentUI pages, and those that depend on a staged class or server.
  entry: agentui check --force-exclude --bundle . --dependents
  args: [--deny, bundle]
  language: system
  files: (?i)\.(ya?ml|json)$
  require_serial: true
