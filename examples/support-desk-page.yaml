# Needs --catalog examples/catalogs/support-desk.yaml.
apiVersion: agentprimitives.authzed.com/v1alpha1
kind: AgentUI
metadata:
  name: support-desk
spec:
  tools: [orders_refund]
  actions:
    - name: refund
      tool: orders_refund
      inputs: [order]
      args: {order: {$param: order}}
  view:
    component: ap:stack
    children:
      - component: order-card
        props: {id: B-77, item: Desk lamp, status: shipped, total: 42.5}
      - component: oap:generative
        props:
          name: answer
          intent: Show the order that the viewer asks about, and offer a refund where one is due.
          allowedComponents: [order-card, refund-approval, ap:text]
        children:
          - component: refund-approval
            props: {id: B-77, item: Desk lamp, status: shipped, total: 42.5}
