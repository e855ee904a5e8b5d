# A small page with one hook. The webhook fills in displayName and chrome.
apiVersion: agentprimitives.authzed.com/v1alpha1
kind: AgentUI
metadata:
  name: briefing
spec:
  actions:
    - name: brief
      prompt: Tell me what changed overnight.
  view:
    component: ap:stack
    props: {gap: md}
    children:
      - component: ap:heading
        props: {text: Morning briefing, level: 1}
      - component: oap:generative
        props:
          name: news
          intent: Sum up the night in a few lines.
          allowedComponents: [ap:markdown, ap:alert]
        children:
          - component: ap:text
            props: {text: Nothing to report yet., variant: muted}
      - component: ap:button
        props: {label: Brief me, action: brief}
