# The group "broken". A test runs each example: the wrong one gives that code alone, and the right one nothing.
# An example is a spec, unless the entry says `manifest` or gives a `page` for an event to fill.

null-item:
  meaning: >-
    A list inside props has a null item.
  why: >-
    In `options`, `rows`, `columns` and `fields` it blanks the whole browser tab. In `tabs`, `steps` and `series` a
    red box replaces the component. A dash with nothing after it is such an item.
  wrong: |
    view:
      component: ap:table
      props:
        columns: [{key: id}]
        rows:
          - id: 7
          -
  right: |
    view:
      component: ap:table
      props:
        columns: [{key: id}]
        rows:
          - id: 7

too-many-bindings:
  meaning: >-
    The page has more than 64 bound props.
  why: >-
    The platform loads them all in one request and refuses a larger one, so a red banner shows and every bound node
    stays a skeleton. Repeats and hidden nodes count.
  wrong: |
    view:
      component: ap:stack
      children:
        - &a {component: ap:text, bindings: {text: {source: artifact, ref: report}}}
        - &b {component: ap:stack, children: [*a, *a, *a, *a, *a, *a, *a, *a]}
        - &c {component: ap:stack, children: [*b, *b, *b, *b, *b, *b, *b, *b]}
  right: |
    view:
      component: ap:table
      props: {columns: [{key: id}]}
      bindings:
        rows: {source: artifact, ref: report}

tool-args-not-object:
  meaning: >-
    A tool's `args` are a list, a scalar or one bare placeholder.
  why: >-
    A tool takes named arguments. The call is always denied, with a misleading message about read-only data.
  wrong: |
    tools: [desk_list]
    view:
      component: ap:table
      props: {columns: [{key: id}]}
      bindings:
        rows: {source: tool, ref: desk_list, args: [open]}
  right: |
    tools: [desk_list]
    view:
      component: ap:table
      props: {columns: [{key: id}]}
      bindings:
        rows: {source: tool, ref: desk_list, args: {state: open}}

select-on-non-object:
  meaning: >-
    A binding to memory or to an action has a `select`.
  why: >-
    Memory gives a list and an action a sentence, but `select` needs an object. An error box always shows.
  wrong: |
    view:
      component: ap:table
      props: {columns: [{key: id}]}
      bindings:
        rows: {source: memory, ref: extracted_entity, select: items}
  right: |
    view:
      component: ap:table
      props: {columns: [{key: id}]}
      bindings:
        rows: {source: memory, ref: extracted_entity}

memory-args-invalid:
  meaning: >-
    A binding to memory has `args` that are no query.
  why: >-
    A query takes `tags` and `ids` as lists of strings, `since` and `until` as RFC 3339 times, and `limit` as a whole
    number. Otherwise an error box always shows.
  wrong: |
    view:
      component: ap:table
      props: {columns: [{key: id}]}
      bindings:
        rows: {source: memory, ref: extracted_entity, args: {tags: urgent}}
  right: |
    view:
      component: ap:table
      props: {columns: [{key: id}]}
      bindings:
        rows: {source: memory, ref: extracted_entity, args: {tags: [urgent]}}

memory-time-param:
  meaning: >-
    A parameter is the `since` or `until` of a query to memory, and its control offers a value that is no RFC 3339
    time.
  why: >-
    An error box shows while that value is set. A date alone is not a time, although the dates that a viewer picks
    are.
  wrong: |
    view:
      component: ap:stack
      children:
        - {component: ap:daterange, props: {param: period, from: "2026-03-01"}}
        - component: ap:table
          props: {columns: [{key: id}]}
          bindings:
            rows: {source: memory, ref: extracted_entity, args: {since: {$param: period.from}}}
  right: |
    view:
      component: ap:stack
      children:
        - {component: ap:daterange, props: {param: period, from: "2026-03-01T00:00:00Z"}}
        - component: ap:table
          props: {columns: [{key: id}]}
          bindings:
            rows: {source: memory, ref: extracted_entity, args: {since: {$param: period.from}}}

list-into-text:
  meaning: >-
    A text prop is bound to memory, or through a `select` with `[]`.
  why: >-
    The value is a list, so the text is blank, with no error.
  wrong: |
    tools: [desk_list]
    view:
      component: ap:text
      bindings:
        text: {source: tool, ref: desk_list, select: "tickets[].subject"}
  right: |
    tools: [desk_list]
    view:
      component: ap:text
      bindings:
        text: {source: tool, ref: desk_list, select: newest.subject}

nested-list-select:
  meaning: >-
    A list prop is bound through a `select` with two or more `[]`.
  why: >-
    Each item is then a list itself, so cells, options and steps are blank, and a chart plots nothing.
  wrong: |
    tools: [desk_list]
    view:
      component: ap:table
      props: {columns: [{key: id}]}
      bindings:
        rows: {source: tool, ref: desk_list, select: "teams[].tickets[]"}
  right: |
    tools: [desk_list]
    view:
      component: ap:table
      props: {columns: [{key: id}]}
      bindings:
        rows: {source: tool, ref: desk_list, select: tickets}

action-into-list:
  meaning: >-
    A list prop is bound to an action.
  why: >-
    That gives a sentence about the latest run, never the tool's result. A select or chart blanks the whole browser
    tab, and a table or timeline gives a red box.
  wrong: |
    tools: [desk_sync]
    actions: [{name: sync, tool: desk_sync}]
    view:
      component: ap:table
      props: {columns: [{key: id}]}
      bindings:
        rows: {source: action, ref: sync}
  right: |
    tools: [desk_list]
    view:
      component: ap:table
      props: {columns: [{key: id}]}
      bindings:
        rows: {source: tool, ref: desk_list}

stuck-disabled:
  meaning: >-
    `disabled` is bound to a list or to a tool action.
  why: >-
    Any list disables the button, even an empty one. An action disables it after the first run for good, even after a
    failure.
  wrong: |
    tools: [desk_sync]
    actions: [{name: sync, tool: desk_sync}]
    view:
      component: ap:button
      props: {label: Sync, action: sync}
      bindings:
        disabled: {source: action, ref: sync}
  right: |
    tools: [desk_sync]
    actions: [{name: sync, tool: desk_sync}]
    view: {component: ap:button, props: {label: Sync, action: sync}}

prompt-action-binding:
  meaning: >-
    A binding names a prompt action.
  why: >-
    Only a tool action leaves a record to read, so the value is always empty.
  wrong: |
    actions: [{name: sync, prompt: Sync the desk.}]
    view:
      component: ap:text
      bindings:
        text: {source: action, ref: sync}
  right: |
    tools: [desk_sync]
    actions: [{name: sync, tool: desk_sync}]
    view:
      component: ap:text
      bindings:
        text: {source: action, ref: sync}

input-not-supplied:
  meaning: >-
    An action uses an input that a control which fires it does not send.
  why: >-
    A button sends none, a form its fields, and a row its own values. A tool action then fails on every click with a
    message that blames the connection, and a prompt is sent unfilled.
  wrong: |
    actions: [{name: send, prompt: "Note {text}", inputs: [text]}]
    view: {component: ap:button, props: {label: Send, action: send}}
  right: |
    actions: [{name: send, prompt: "Note {text}", inputs: [text]}]
    view:
      component: ap:form
      props: {action: send, fields: [{name: text}]}

row-key-not-input:
  meaning: >-
    A row has a key that is not an input of the table's tool action.
  why: >-
    A click sends the whole row, shown or not, and one unlisted key refuses it with a message that blames the
    connection.
  wrong: |
    tools: [desk_close]
    actions:
      - {name: close, tool: desk_close, inputs: [id], args: {id: {$param: id}}}
    view:
      component: ap:table
      props: {rowAction: close, columns: [{key: id}], rows: [{id: 7, subject: Lamp}]}
  right: |
    tools: [desk_close]
    actions:
      - {name: close, tool: desk_close, inputs: [id, subject], args: {id: {$param: id}}}
    view:
      component: ap:table
      props: {rowAction: close, columns: [{key: id}], rows: [{id: 7, subject: Lamp}]}

field-not-used:
  meaning: >-
    A form's field is an input that its action never uses.
  why: >-
    The form reports success, and what the viewer typed reaches neither the tool nor the agent.
  wrong: |
    actions: [{name: send, prompt: "Take a note.", inputs: [text]}]
    view:
      component: ap:form
      props: {action: send, fields: [{name: text}]}
  right: |
    actions: [{name: send, prompt: "Take a note: {text}", inputs: [text]}]
    view:
      component: ap:form
      props: {action: send, fields: [{name: text}]}

control-without-param:
  meaning: >-
    A select or date range has no `param`.
  why: >-
    The control is always disabled.
  wrong: |
    view: {component: ap:daterange}
  right: |
    view: {component: ap:daterange, props: {param: period}}

select-value-not-option:
  meaning: >-
    No option of a select has its `value`.
  why: >-
    The box shows the first option, while data and actions use the value.
  wrong: |
    view: {component: ap:select, props: {param: team, value: green, options: [{value: red}, {value: blue}]}}
  right: |
    view: {component: ap:select, props: {param: team, value: blue, options: [{value: red}, {value: blue}]}}

select-looks-chosen:
  meaning: >-
    A select whose parameter is in use has neither a `value` nor a `placeholder`.
  why: >-
    The box shows an option, but the parameter is unset: data asks for a choice, and actions lack the value. Picking
    the option that shows does nothing.
  wrong: |
    actions: [{name: ask, prompt: "Sum up {team}"}]
    view:
      component: ap:stack
      children:
        - {component: ap:select, props: {param: team, options: [{value: red}, {value: blue}]}}
        - {component: ap:button, props: {action: ask}}
  right: |
    actions: [{name: ask, prompt: "Sum up {team}"}]
    view:
      component: ap:stack
      children:
        - {component: ap:select, props: {param: team, value: red, options: [{value: red}, {value: blue}]}}
        - {component: ap:button, props: {action: ask}}

choice-without-label:
  meaning: >-
    A question's choice has no `label`.
  why: >-
    The choice is left out. Unlike an option or a tab, it does not fall back to its value.
  wrong: |
    view: {component: ap:question, props: {kind: choice, choices: [{value: red}]}}
  right: |
    view: {component: ap:question, props: {kind: choice, choices: [{value: red, label: Red}]}}

question-without-choices:
  meaning: >-
    A question of kind `choice` has no choices.
  why: >-
    There is nothing to pick, and its button never enables.
  wrong: |
    view: {component: ap:question, props: {kind: choice}}
  right: |
    view: {component: ap:question, props: {kind: choice, choices: [{value: red, label: Red}]}}

choices-ignored:
  meaning: >-
    A question has choices, and its `kind` is not `choice`.
  why: >-
    It shows a text area, and never the choices.
  wrong: |
    view: {component: ap:question, props: {choices: [{value: red, label: Red}]}}
  right: |
    view: {component: ap:question, props: {kind: choice, choices: [{value: red, label: Red}]}}

tabs-value-unmatched:
  meaning: >-
    No tab has the `value` that is to be open at first.
  why: >-
    No panel shows until the viewer clicks a tab.
  wrong: |
    view:
      component: ap:tabs
      props: {value: all, tabs: [{value: open}, {value: closed}]}
      children:
        - {component: ap:text, props: {text: Hello}}
        - {component: ap:text, props: {text: Hello}}
  right: |
    view:
      component: ap:tabs
      props: {value: open, tabs: [{value: open}, {value: closed}]}
      children:
        - {component: ap:text, props: {text: Hello}}
        - {component: ap:text, props: {text: Hello}}

tab-without-child:
  meaning: >-
    `ap:tabs` has more tabs than children.
  why: >-
    Child N belongs to tab N, so the last tabs open empty panels.
  wrong: |
    view:
      component: ap:tabs
      props: {tabs: [{value: open}, {value: closed}]}
      children:
        - {component: ap:text, props: {text: Hello}}
  right: |
    view:
      component: ap:tabs
      props: {tabs: [{value: open}, {value: closed}]}
      children:
        - {component: ap:text, props: {text: Hello}}
        - {component: ap:text, props: {text: Hello}}

table-without-columns:
  meaning: >-
    A table has rows and no columns.
  why: >-
    Columns are never inferred, so the rows show no data.
  wrong: |
    view: {component: ap:table, props: {rows: [{id: 7}]}}
  right: |
    view: {component: ap:table, props: {columns: [{key: id}], rows: [{id: 7}]}}

column-key-missing:
  meaning: >-
    No row has a column's `key`, in literal rows or in sample data.
  why: >-
    That column is blank. The match is exact, and a dot is not a path.
  wrong: |
    view: {component: ap:table, props: {columns: [{key: titel}], rows: [{title: Lamp}]}}
  right: |
    view: {component: ap:table, props: {columns: [{key: title}], rows: [{title: Lamp}]}}

chart-without-series:
  meaning: >-
    A chart has data and no series.
  why: >-
    It always says that there is no data.
  wrong: |
    view: {component: ap:chart, props: {data: [{total: 7}]}}
  right: |
    view: {component: ap:chart, props: {series: [{key: total}], data: [{total: 7}]}}

chart-key-missing:
  meaning: >-
    No point has a chart's `xKey`, or the `key` of a series.
  why: >-
    The x axis then has no labels, or that series is not drawn. YAML reads an unquoted key `y` as `true`.
  wrong: |
    view: {component: ap:chart, props: {series: [{key: totals}], data: [{total: 7}]}}
  right: |
    view: {component: ap:chart, props: {series: [{key: total}], data: [{total: 7}]}}

raw-html-placeholder:
  meaning: >-
    The page has an `ap:raw_html`.
  why: >-
    The platform shows a fixed note that the content is not available, and never the HTML.
  wrong: |
    view: {component: ap:raw_html, props: {html: <b>Hello</b>}}
  right: |
    view: {component: ap:markdown, props: {body: "**Hello**"}}

rail-step-hook-nested:
  meaning: >-
    Under the `rail` layout, a hook with a `step` is not a direct child of `oap:page`.
  why: >-
    It ignores the selected step, and shows wherever its container does.
  wrong: |
    view:
      component: oap:page
      props: {layout: rail}
      children:
        - {component: ap:steps, props: {steps: [{id: plan}]}}
        - component: ap:card
          children: [{component: oap:generative, props: {name: main, allowedComponents: [ap:text], step: plan}}]
  right: |
    view:
      component: oap:page
      props: {layout: rail}
      children:
        - {component: ap:steps, props: {steps: [{id: plan}]}}
        - {component: oap:generative, props: {name: main, allowedComponents: [ap:text], step: plan}}

rail-holds-page:
  meaning: >-
    Under the `rail` layout, the only child of `oap:page` holds both the `ap:steps` and other content.
  why: >-
    That child goes into the rail whole, so the page is squeezed into 220 px beside an empty stage.
  wrong: |
    view:
      component: oap:page
      props: {layout: rail}
      children:
        - component: ap:stack
          children: [{component: ap:steps, props: {steps: [{id: plan}]}}, {component: ap:text, props: {text: Hello}}]
  right: |
    view:
      component: oap:page
      props: {layout: rail}
      children:
        - {component: ap:steps, props: {steps: [{id: plan}]}}
        - {component: ap:text, props: {text: Hello}}

template-in-args:
  meaning: >-
    A value in a tool's `args` looks like a template, such as `{{row.id}}`. So do `{id}`, `$id` and the object
    `{param: id}`, where `id` is an input or parameter.
  why: >-
    The tool gets it as it stands. In `args`, only a whole value of the form `{$param: NAME}` is filled in.
  wrong: |
    tools: [desk_close]
    actions:
      - {name: close, tool: desk_close, inputs: [id], args: {id: "{{row.id}}"}}
    view: {component: ap:table, props: {rowAction: close, columns: [{key: id}], rows: [{id: 7}]}}
  right: |
    tools: [desk_close]
    actions:
      - {name: close, tool: desk_close, inputs: [id], args: {id: {$param: id}}}
    view: {component: ap:table, props: {rowAction: close, columns: [{key: id}], rows: [{id: 7}]}}

conflicting-defaults:
  meaning: >-
    Two controls drive one parameter from different defaults.
  why: >-
    The page keeps one value for each key and the later control wins, so the earlier default never shows.
  wrong: |
    view:
      component: ap:stack
      children:
        - {component: ap:select, props: {param: team, value: red, options: [{value: red}, {value: blue}]}}
        - {component: ap:select, props: {param: team, value: blue, options: [{value: red}, {value: blue}]}}
  right: |
    view:
      component: ap:stack
      children:
        - {component: ap:select, props: {param: team, value: red, options: [{value: red}, {value: blue}]}}
        - {component: ap:select, props: {param: rival, value: blue, options: [{value: red}, {value: blue}]}}

unknown-memory-kind:
  meaning: >-
    The `ref` of a binding to memory is not a kind that can be read.
  why: >-
    An error box always shows. That `ref` is no free name, and the finding lists the kinds.
  wrong: |
    view:
      component: ap:table
      props: {columns: [{key: name}]}
      bindings:
        rows: {source: memory, ref: notes}
  right: |
    view:
      component: ap:table
      props: {columns: [{key: name}]}
      bindings:
        rows: {source: memory, ref: user_preference}

rounded-integer:
  meaning: >-
    A table's rows, a chart's data or sample data hold a whole number past 2^53 that a browser rounds.
  why: >-
    The viewer sees other digits, and a row's button sends those. An identifier belongs in quotes.
  wrong: |
    view: {component: ap:table, props: {columns: [{key: id}], rows: [{id: 1234567890123456305}]}}
  right: |
    view: {component: ap:table, props: {columns: [{key: id}], rows: [{id: "1234567890123456305"}]}}

selector-misses:
  meaning: >-
    A `select` starts with `$.`, or does not fit the sample data of `--data`.
  why: >-
    An error box shows in place of the component. A selector is no JSONPath: it is only keys joined by dots, with `[]`
    after a list.
  data: |
    tool:
      desk_list: {tickets: [{id: T-1042}]}
  wrong: |
    tools: [desk_list]
    view:
      component: ap:table
      props: {columns: [{key: id}]}
      bindings:
        rows: {source: tool, ref: desk_list, select: ticket}
  right: |
    tools: [desk_list]
    view:
      component: ap:table
      props: {columns: [{key: id}]}
      bindings:
        rows: {source: tool, ref: desk_list, select: tickets}

wrong-shape:
  meaning: >-
    With the sample data of `--data`, a binding gives a value that its prop cannot show.
  why: >-
    The platform puts the value in unchecked. Rows, points, options and steps need a list of objects, and a text needs
    a single value. An empty list and null are no fault.
  data: |
    tool:
      desk_list: {tickets: [{id: T-1042}]}
  wrong: |
    tools: [desk_list]
    view:
      component: ap:table
      props: {columns: [{key: id}]}
      bindings:
        rows: {source: tool, ref: desk_list}
  right: |
    tools: [desk_list]
    view:
      component: ap:table
      props: {columns: [{key: id}]}
      bindings:
        rows: {source: tool, ref: desk_list, select: tickets}

object-in-cell:
  meaning: >-
    A row has an object, or a list of objects, under the key of a column.
  why: >-
    The cell shows `[object Object]`. A dot in a column's key is not a path.
  wrong: |
    view: {component: ap:table, props: {columns: [{key: team}], rows: [{team: {name: Billing}}]}}
  right: |
    view: {component: ap:table, props: {columns: [{key: team}], rows: [{team: Billing}]}}

series-not-numbers:
  meaning: >-
    A series of a chart has a value that is no number, such as `"1,204"`.
  why: >-
    That point is not drawn.
  wrong: |
    view: {component: ap:chart, props: {series: [{key: open}], data: [{open: "1,204"}]}}
  right: |
    view: {component: ap:chart, props: {series: [{key: open}], data: [{open: 1204}]}}
