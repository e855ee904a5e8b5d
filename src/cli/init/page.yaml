# yaml-language-server: $schema=./agentui.schema.json
apiVersion: agentprimitives.authzed.com/v1alpha1
kind: AgentUI
metadata:
  name: NAME
spec:
  # The tools that the page may call.
  tools: []
  # What its controls may fire: a tool, or a prompt for the agent.
  actions:
    - name: brief
      prompt: Tell me what needs my attention.
  view:
    component: oap:page
    children:
      - component: ap:heading
        props: {text: Good morning, level: 1}
      - component: ap:card
        props: {title: Briefing, description: What the agent has found for you.}
        children:
          # A hook: the agent may replace its children with the allowed components.
          - component: oap:generative
            props:
              name: briefing
              intent: Sum up what needs the viewer's attention.
              allowedComponents: [ap:markdown, ap:alert]
            children:
              - component: ap:empty
                props: {body: Ask the agent for a briefing.}
          - component: ap:button
            props: {label: Brief me, action: brief}
