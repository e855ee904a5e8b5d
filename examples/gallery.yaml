# Every built-in component. See it with: agentui preview examples/gallery.yaml --data examples/gallery-data.yaml
apiVersion: agentprimitives.authzed.com/v1alpha1
kind: AgentUI
metadata:
  name: gallery
spec:
  displayName: Support queue
  tools: [desk_list, desk_volume, desk_open, desk_close]
  actions:
    - name: close
      tool: desk_close
      inputs: [id, subject, waiting]
      args: {id: {$param: id}}
    - name: open
      tool: desk_open
      inputs: [subject, details]
      args:
        queue: {$param: queue}
        subject: {$param: subject}
        details: {$param: details}
    - name: summarise
      prompt: Sum up the {queue} queue.
  view:
    component: oap:page
    children:
      - component: ap:stack
        props: {direction: horizontal, align: end}
        children:
          - component: ap:select
            props:
              param: queue
              value: billing
              options:
                - {value: billing, label: Billing}
                - {value: shipping, label: Shipping}
          - component: ap:daterange
            props: {param: period, from: "2026-03-02T00:00:00Z", to: "2026-03-08T00:00:00Z"}
          - component: ap:button
            props: {label: Sum it up, action: summarise}
      - component: ap:card
        children:
          - component: ap:grid
            props: {columns: 3}
            children:
              - component: ap:metric
                props: {label: Open, value: "24", delta: 6 fewer, trend: up}
              - component: ap:metric
                props: {label: Wait, value: 18m, delta: 4m more, trend: down}
              - component: ap:metric
                props: {label: Happy, value: 94%, caption: of 212}
          - component: ap:chart
            props:
              kind: area
              xKey: day
              series:
                - {key: opened, label: Opened}
                - {key: closed, label: Closed}
            bindings:
              data:
                source: tool
                ref: desk_volume
                select: days
                args: {since: {$param: period.from}}
      - component: ap:tabs
        props:
          tabs:
            - {value: tickets, label: Tickets}
            - {value: new, label: New ticket}
            - {value: agent, label: Agent}
            - {value: more, label: More}
        children:
          - component: ap:table
            props:
              rowAction: close
              rowActionLabel: Close
              columns:
                - {key: id, header: Ticket}
                - {key: subject, header: Subject}
                - {key: waiting, header: Waiting, align: right}
            bindings:
              rows:
                source: tool
                ref: desk_list
                select: tickets
                args: {queue: {$param: queue}}
          - component: ap:form
            props:
              action: open
              submitLabel: Open the ticket
              fields:
                - {name: subject, label: Subject}
                - {name: details, label: Details, kind: textarea, placeholder: "What happened?"}
          - component: ap:stack
            children:
              - component: ap:steps
                props:
                  steps:
                    - {id: read, label: Read, state: done}
                    - {id: sort, label: Sort, state: active}
                    - {id: reply, label: Reply}
              - component: ap:status
                props: {state: running, text: Sorting the queue, since: "2026-03-08T09:30:00Z"}
              - component: ap:progress
                props: {now: Grouping by cause, done: [Read 24 tickets], next: [Draft replies], step: 2 of 3}
              - component: ap:notice
                props:
                  title: Three tickets share one cause
                  body: All mention the **March invoice**.
                  tone: warning
                  buttons:
                    - {label: Sum them up, action: summarise}
              - component: ap:question
                props:
                  prompt: Which should I answer first?
                  kind: choice
                  choices:
                    - {value: oldest, label: The oldest}
                    - {value: invoice, label: Those about the invoice}
              - component: ap:skeleton
                props: {label: Drafting replies}
          - component: ap:stack
            children:
              - component: ap:heading
                props: {text: Notes}
              - component: ap:markdown
                props:
                  body: |
                    Refunds over **$100** need a second person. Tag them `review`.

                    - [x] Update the [help page](https://example.com/help)
                    - [ ] Tell the night shift
              - component: ap:badge
                props: {text: Internal, variant: secondary}
              - component: ap:alert
                props: {title: Mail is slow, body: Replies may take ten minutes to arrive.}
              - component: ap:error
                props: {body: The phone log could not be read.}
              - component: ap:empty
                props: {body: Escalations will show here.}
              - component: ap:attachment
                props: {artifact: artifact-0123456789abcdef, label: Weekly report}
              - component: ap:agentlink
                props: {namespace: support, agentClass: billing, label: Ask the billing agent}
              - component: ap:collapsible
                props: {title: Other sessions, collapsed: true}
                children:
                  - component: ap:session_view
                    props: {sessionRef: support/night-shift}
                  - component: ap:chat
                    props: {sessionRef: support/night-shift}
                  # The platform never shows this, so it draws a warning.
                  - component: ap:raw_html
                    props: {html: <b>Hello</b>}
      - component: oap:generative
        props:
          name: summary
          intent: Sum up the queue when the viewer asks.
          allowedComponents: [ap:markdown, ap:alert, ap:question]
        children:
          - component: ap:text
            props: {text: The agent's summary will show here., variant: muted}
