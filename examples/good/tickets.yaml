# Controls drive parameters, a table reads a tool, and a form fires one.
# Its class and its server are in ../agents.
apiVersion: agentprimitives.authzed.com/v1alpha1
kind: AgentUI
metadata:
  name: tickets
spec:
  displayName: Tickets
  tools: [desk_list, desk_open]
  actions:
    - name: open
      tool: desk_open
      inputs: [subject]
      args:
        queue: {$param: queue}
        subject: {$param: subject}
  view:
    component: oap:page
    children:
      - component: ap:select
        props:
          param: queue
          value: billing
          options:
            - {value: billing, label: Billing}
            - {value: shipping, label: Shipping}
      - component: ap:daterange
        props: {param: window}
      - component: ap:table
        props:
          columns:
            - {key: id, header: Ticket}
            - {key: subject, header: Subject}
        bindings:
          rows:
            source: tool
            ref: desk_list
            select: tickets
            args:
              queue: {$param: queue}
              since: {$param: window.from}
      - component: ap:form
        props:
          action: open
          submitLabel: Open a ticket
          fields:
            - {name: subject, label: Subject}
