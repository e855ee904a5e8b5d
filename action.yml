name: Check AgentUI pages
description: Checks AgentUI pages against their classes and servers, and annotates the pull request.

inputs:
  paths:
    description: Files and folders, one on each line. With none, agentui is only put on PATH for later steps.
    default: .
  args:
    description: Flags of agentui check. They are split at white space, and quotes mean nothing. They beat .agentui.yaml.
    default: ""
  describe-against:
    description: A commit, such as the pull request's base. What the pages can do since then is added to the job's summary.
    default: ""
  version:
    description: The release to fetch, such as 1.2.3. The default is the version of this action.
    default: ""
  releases:
    description: The URL under which vVERSION/FILE lies, for a mirror. The default is this action's own releases.
    default: ""

runs:
  using: composite
  steps:
    # Inputs travel as variables. In the text of a script they would be code.
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/release/action"'
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_DESCRIBE_AGAINST: ${{ inputs.describe-against }}
        INPUT_VERSION: ${{ inputs.version }}
        INPUT_RELEASES: ${{ inputs.releases }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
