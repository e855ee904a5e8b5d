# The legacy form, which is admitted with a note. `agentui migrate` rewrites it.
apiVersion: agentprimitives.authzed.com/v1alpha1
kind: AgentUI
metadata:
  name: legacy-slots
spec:
  slots:
    - name: header
      default:
        component: ap:heading
        props: {text: Release notes}
    - name: body
      agentWritable: true
      default:
        component: ap:skeleton
        props: {label: Reading the changes}
