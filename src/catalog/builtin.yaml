# The platform's components. docs/catalogs.md describes the format.
version: 1
components:
  oap:page:
    description: The root of a view, which sets its layout.
    container: true
    props:
      layout: {type: string, oneOf: [column, rail], description: "With rail, the first child that holds an ap:steps stands at the side. The default is column."}

  oap:generative:
    description: A hook, which is a region that the agent may fill at run time.
    container: true
    props:
      name: {type: string, notEmpty: true, description: A name that is unique in the page.}
      intent: {type: string, maxLength: 1000, description: What the agent should put here.}
      allowedComponents:
        type: list
        notEmpty: true
        items: {type: string}
        description: A list of the components that a fill may use, or ["*"] for all.
      step: {type: string, description: "The id of a step in the page's one ap:steps."}
      title: {type: string, description: "The heading in a rail, or of the fold that a done step becomes in a column."}

  ap:stack:
    description: Lays out its children in a column or a row.
    container: true
    props:
      direction: {type: string, advice: {oneOf: [vertical, horizontal]}, description: The axis of the layout. The default is vertical.}
      gap: &gap {type: string, advice: {oneOf: [none, sm, md, lg]}, description: The space between children. The default is md.}
      align: {type: string, advice: {oneOf: [start, center, end, stretch]}, description: How children line up across the axis.}

  ap:grid:
    description: Lays out its children in columns.
    container: true
    props:
      columns: {type: integer, advice: {min: 1, max: 12}, description: "The number of columns. Without it, as many as fit."}
      gap: *gap

  ap:card:
    description: A framed group of content.
    container: true
    props:
      title: &title {type: string, description: The heading.}
      description: {type: string, description: The text under the heading.}

  ap:tabs:
    description: Shows one of its children at a time. Child N belongs to tab N.
    container: true
    props:
      tabs:
        type: list
        description: The tabs, in order.
        items:
          type: object
          props:
            value: {type: string, advice: {notEmpty: true}, description: What identifies the tab.}
            label: &valueLabel {type: string, description: "The text to show. Without it, the value shows."}
      value: {type: string, description: The value of the tab that is open at first. The default is the first tab.}

  ap:collapsible:
    description: A section that the viewer can fold away.
    container: true
    props:
      title: {type: string, notBlank: true, description: "The heading, which stays visible."}
      collapsed: {type: boolean, description: Whether it starts folded.}

  ap:heading:
    description: A heading.
    props:
      text: &text {type: string, bindable: true, description: The text to show.}
      level: {type: integer, advice: {min: 1, max: 4}, description: "The rank, with 1 the highest. The default is 2."}

  ap:text:
    description: Plain text.
    props:
      text: *text
      variant: {type: string, advice: {oneOf: [body, muted, mono]}, description: The style.}

  ap:markdown:
    description: Text formatted with Markdown.
    props:
      body: {type: string, bindable: true, description: The Markdown source.}

  ap:metric:
    description: One figure with its label.
    props:
      label: &label {type: string, description: The text to show.}
      value: {type: string, bindable: true, description: "The figure, as text."}
      delta: {type: string, bindable: true, description: "The change, as text."}
      trend: {type: string, advice: {oneOf: [up, down, flat]}, description: Colours the change green for up and red for down.}
      caption: {type: string, bindable: true, description: A remark on the figure.}

  ap:badge:
    description: A short tag.
    props:
      text: *text
      variant: {type: string, advice: {oneOf: [default, secondary, destructive, outline]}, description: The style.}

  ap:alert:
    description: A message that stands out.
    props:
      title: *title
      body: &body {type: string, bindable: true, description: The message.}
      severity: {type: string, advice: {oneOf: [info, warning, error]}, description: How serious it is.}

  ap:error:
    description: Says that something failed.
    props:
      title: *title
      body: *body

  ap:empty:
    description: Says that there is nothing to show.
    props:
      title: *title
      body: {type: string, description: The message.}

  ap:skeleton:
    description: Holds a place while content loads.
    props:
      label: *label

  ap:status:
    description: What the agent is doing.
    props:
      state: {type: string, notEmpty: true, oneOf: [idle, running, paused, ended, unwatched], description: The agent's state.}
      text: {type: string, notBlank: true, description: The state in words.}
      since: {type: string, format: timestamp, description: When the state began.}

  ap:progress:
    description: What is done, under way and still to come.
    props:
      now: {type: string, bindable: true, description: The work under way.}
      done: {type: list, items: {type: string}, description: The work that is finished.}
      next: {type: list, items: {type: string}, description: The work still to come.}
      step: {type: string, description: A free caption for the current step.}

  ap:steps:
    description: A timeline. Hooks can belong to its steps.
    props:
      steps:
        type: list
        bindable: true
        uniqueBy: id
        description: The steps, in order.
        items:
          type: object
          props:
            id: {type: string, format: label, description: What a hook's step refers to.}
            label: *label
            state: {type: string, advice: {oneOf: [done, active, upcoming]}, description: How far the step is.}
            summary: {type: string, maxLength: 60, singleLine: true, description: A remark that only a rail shows.}
      pinned: {type: boolean, description: Sticks it to the top of a column.}

  ap:table:
    description: Rows of data.
    props:
      columns:
        type: list
        description: The columns, in order. They are never inferred from the rows.
        items:
          type: object
          props:
            key: {type: string, advice: {notEmpty: true}, description: The exact key in each row. A dot is not a path.}
            header: {type: string, description: "The column's heading. Without it the key shows, and an empty one is blank."}
            align: {type: string, advice: {oneOf: [left, right, center]}, description: How cells line up.}
      rows: {type: list, bindable: true, items: {type: object}, description: One flat object for each row.}
      empty: {type: string, description: What shows without rows.}
      rowAction: {type: string, namesAction: true, description: "The action that each row offers. It gets every string, number and boolean of the row as an input."}
      rowActionLabel: {type: string, description: The label of that action. The default is Details.}

  ap:chart:
    description: A chart of one or more series.
    props:
      kind: {type: string, advice: {oneOf: [line, bar, area]}, description: How the series are drawn.}
      xKey: {type: string, description: The key that gives each point's place on the x axis.}
      series:
        type: list
        description: The series to draw.
        items:
          type: object
          props:
            key: {type: string, advice: {notEmpty: true}, description: The key to read from each point. Dots reach into nested objects.}
            label: {type: string, description: "The name in the tooltip. Without it, the key shows."}
      data: {type: list, bindable: true, items: {type: object}, description: One object for each point.}

  ap:select:
    description: A choice that drives a parameter.
    props:
      param: {type: string, drivesParameters: [""], description: "The name of the parameter. Without it, the control is disabled."}
      options:
        type: list
        bindable: true
        description: What the viewer can choose.
        items:
          type: object
          props:
            value: {type: string, advice: {required: true}, description: "The parameter's value, which may be empty."}
            label: *valueLabel
      value: {type: string, description: "The value chosen at first. Without it, the parameter is unset."}
      placeholder: &placeholder {type: string, description: A hint while it is empty.}

  ap:daterange:
    description: A period that drives two parameters.
    props:
      param: {type: string, drivesParameters: [.from, .to], description: "The stem of the parameters' names. Without it, the control is disabled."}
      from: {type: string, advice: {format: date-or-timestamp}, description: "The initial start, sent as written. A picked date is sent as an RFC 3339 time."}
      to: {type: string, advice: {format: date-or-timestamp}, description: "The initial end, sent as written. A picked date is sent as an RFC 3339 time."}

  ap:button:
    description: "Fires an action, with no inputs."
    props:
      label: *label
      variant:
        type: string
        advice: {oneOf: [default, secondary, destructive, outline, ghost, link]}
        description: The style.
      action: &action {type: string, namesAction: true, advice: {notEmpty: true}, description: The action to fire.}
      disabled: {type: boolean, bindable: true, description: Whether it is switched off.}

  ap:form:
    description: Collects an action's inputs and fires it.
    props:
      fields:
        type: list
        advice: {uniqueBy: name}
        description: The fields, in order.
        items:
          type: object
          props:
            name: {type: string, advice: {notEmpty: true}, description: An input of the form's action.}
            label: {type: string, description: "The text to show. Without it, the name shows."}
            kind: {type: string, advice: {oneOf: [text, number, textarea]}, description: What the field takes.}
            placeholder: *placeholder
            required: {type: boolean, description: Has no effect. A blank field is sent as an empty string.}
      submitLabel: &submitLabel {type: string, description: The submit button's label. An empty one gives a button with no text.}
      action: *action
      values:
        type: object
        values: {type: string, maxLength: 4096}
        description: Initial text by field name. Only a textarea's may have line breaks.

  ap:question:
    description: Asks the viewer something.
    props:
      prompt: {type: string, description: The question.}
      kind: {type: string, advice: {oneOf: [text, choice]}, description: How the viewer answers.}
      choices:
        type: list
        description: The answers on offer. They show only when kind is choice.
        items:
          type: object
          props:
            value: {type: string, advice: {notEmpty: true}, description: The answer that is sent.}
            label: {type: string, description: The text to show. A choice without it is left out.}
      placeholder: *placeholder
      submitLabel: *submitLabel

  ap:notice:
    description: A message with buttons.
    props:
      title: *title
      body: {type: string, notBlank: true, description: "The message, in Markdown."}
      tone: {type: string, oneOf: [info, success, warning], description: The mood of the message.}
      buttons:
        type: list
        maxItems: 4
        description: What the viewer can do about it.
        items:
          type: object
          props:
            label: {type: string, notBlank: true, description: The text on the button.}
            action: {type: string, notEmpty: true, namesAction: true, description: The action to fire.}

  ap:raw_html:
    description: A fixed note that the content is not available. The platform never shows the HTML.
    props:
      html: {type: string, bindable: true, description: Is never read.}

  ap:session_view:
    description: Shows another session.
    props:
      sessionRef: {type: string, bindable: true, advice: {format: session-ref}, description: The session.}

  ap:chat:
    description: A conversation with a session.
    props:
      sessionRef: {type: string, notEmpty: true, format: session-ref, description: The session.}

  ap:agentlink:
    description: A link to another agent.
    props:
      namespace: {type: string, notEmpty: true, format: label, description: The namespace of the agent's class.}
      agentClass: {type: string, notEmpty: true, format: label, description: The name of the agent's class.}
      label: {type: string, notBlank: true, description: The text of the link.}
      prompt: {type: string, description: The first message to that agent.}
      embed: {type: boolean, description: Whether it opens inside this page.}

  ap:attachment:
    description: A stored file.
    props:
      artifact: {type: string, notEmpty: true, format: artifact-id, description: The file's id.}
      label: {type: string, description: "The text to show. Without it, the file's name shows."}
