# Both run the agentui that is on PATH, so that nobody has to compile it. docs/gitops.md shows their use.
- id: agentui-fix
  name: agentui check --fix
  description: Write the safe fixes into the AgentUI pages of the repository.
  entry: agentui check --fix .
  language: system
  pass_filenames: false
  files: (?i)\.(ya?ml|json)$

- id: agentui-check
  name: agentui check
  description: Check every AgentUI page of the repository against its classes and servers.
  entry: agentui check --default-deny bundle,unchecked .
  language: system
  pass_filenames: false
  # A commit that only deletes a file, or moves a submodule, has no file to pass.
  always_run: true
