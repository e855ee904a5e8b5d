# Two hooks for an agent to fill, and two actions that its buttons may fire.
apiVersion: agentprimitives.authzed.com/v1alpha1
kind: AgentUI
metadata:
  name: triage
spec:
  displayName: Triage
  actions:
    - name: escalate
      prompt: Escalate the oldest open ticket.
    - name: refresh
      prompt: Look at the queue again.
  view:
    component: ap:stack
    props: {align: stretch}
    children:
      - component: ap:heading
        props: {text: Triage, level: 1}
      - component: oap:generative
        props:
          name: status
          intent: Show one figure, warning or next step for the support queue.
          allowedComponents: [ap:metric, ap:alert, ap:button]
        children:
          - component: ap:skeleton
            props: {label: Looking at the queue}
      - component: oap:generative
        props:
          name: details
          intent: Explain what is behind the status.
          allowedComponents: [ap:card, ap:markdown, ap:table, ap:chart]
