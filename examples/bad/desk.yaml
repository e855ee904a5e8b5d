# Three mistakes, all reported at once.
apiVersion: agentprimitives.authzed.com/v1alpha1
kind: AgentUI
metadata:
  name: desk
spec:
  tools: [widgets_createIssue]
  actions:
    - name: create
      tool: widgets_createissue
  view:
    component: ap:stack
    children:
      - component: ap:buton
        props: {label: New issue, action: create}
      - component: ap:metric
        props: {label: Open, value: 42}
