# Each part is well formed, but they do not agree with one another.
apiVersion: agentprimitives.authzed.com/v1alpha1
kind: AgentUI
metadata:
  name: references
spec:
  tools: [desk_list]
  actions:
    - name: summarize
      tool: desk_list
      prompt: Sum up the queue.
  view:
    component: ap:stack
    props: {gap: huge}
    children:
      - component: ap:daterange
        props: {param: window}
      - component: ap:table
        bindings:
          rows:
            source: tool
            ref: desk_list
            args:
              since: {$param: window}
      - component: ap:button
        props: {label: Sum up, action: summarise}
