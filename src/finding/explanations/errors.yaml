# Errors. A test runs each example: the wrong one gives that code alone, and the right one nothing.
# An example is a spec, unless the entry says `manifest` or gives a `page` for an event to fill.

wrong-type:
  meaning: >-
    A value has the wrong JSON type, or is null where null is not allowed.
  why: >-
    The platform converts nothing. YAML reads an unquoted 42, 1.10 or no as a number or a boolean, so such text needs
    quotes.
  wrong: |
    view: {component: ap:metric, props: {label: Open, value: 42}}
  right: |
    view: {component: ap:metric, props: {label: Open, value: "42"}}

missing-value:
  meaning: >-
    A value that is needed is absent, empty or blank.
  why: >-
    The component has nothing to show, or nothing to go by, without it.
  wrong: |
    view: {component: ap:collapsible}
  right: |
    view: {component: ap:collapsible, props: {title: Details}}

invalid-value:
  meaning: >-
    A value is not one of those allowed, or is out of range.
  why: >-
    Unlike an advisory value, this one has no default to fall back on.
  wrong: |
    view: {component: ap:status, props: {state: busy, text: Working}}
  right: |
    view: {component: ap:status, props: {state: running, text: Working}}

invalid-format:
  meaning: >-
    A string is not the label, timestamp, session reference or artifact id that it must be.
  why: >-
    The platform parses the string, and marks the page invalid when it cannot.
  wrong: |
    view: {component: ap:chat, props: {sessionRef: chat-1}}
  right: |
    view: {component: ap:chat, props: {sessionRef: support/chat-1}}

too-long:
  meaning: >-
    A string has too many characters, or a list too many items.
  why: >-
    The platform limits what it has room to show or to send.
  wrong: |
    view:
      component: ap:steps
      props:
        steps:
          - summary: First we read every ticket of the night, and then we sort them by urgency
  right: |
    view:
      component: ap:steps
      props:
        steps:
          - summary: Read and sort the tickets

line-break:
  meaning: >-
    A one-line string holds CR or LF.
  why: >-
    It shows on one line. A YAML block ends in a line break unless its header has a minus.
  wrong: |
    view:
      component: ap:steps
      props:
        steps:
          - summary: >
              Read the tickets
  right: |
    view:
      component: ap:steps
      props:
        steps:
          - summary: >-
              Read the tickets

duplicate-name:
  meaning: >-
    Two actions, inputs, slots, hooks or steps have one name.
  why: >-
    A reference by that name could mean either.
  wrong: |
    view:
      component: ap:stack
      children:
        - {component: oap:generative, props: {name: news, allowedComponents: [ap:text]}}
        - {component: oap:generative, props: {name: news, allowedComponents: [ap:text]}}
  right: |
    view:
      component: ap:stack
      children:
        - {component: oap:generative, props: {name: news, allowedComponents: [ap:text]}}
        - {component: oap:generative, props: {name: advice, allowedComponents: [ap:text]}}

unknown-field:
  meaning: >-
    A node, binding or list item has a key that it cannot have. `agentui check` also finds them in the rest of the
    manifest.
  why: >-
    It is nearly always a mistake, or a prop that stands beside `props`, and what it holds would never be read.
  wrong: |
    view: {component: ap:text, text: Hello}
  right: |
    view: {component: ap:text, props: {text: Hello}}

view-or-slots:
  meaning: >-
    The spec has both `view` and `slots`, or neither.
  why: >-
    A spec holds exactly one page. The apiserver drops a misspelt `view` before any webhook sees it, which ends here
    too.
  wrong: |
    displayName: Desk
  right: |
    displayName: Desk
    view: {component: ap:text, props: {text: Hello}}

nesting-too-deep:
  meaning: >-
    JSON nests more than 100 levels deep, counting `spec` as 1.
  why: >-
    No page needs it, and a very deep object breaks `kubectl get` for its whole namespace.
  wrong: |
    view:
      component: ap:table
      props:
        columns: [{key: id}]
        rows:
          - id: [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[
              ]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]
  right: |
    view: {component: ap:table, props: {columns: [{key: id}], rows: [{id: 7}]}}

tool-name:
  meaning: >-
    A tool name is not 1 to 128 lower-case letters, digits, `_` and `-`.
  why: >-
    The platform knows a tool by its key, which it makes by lowering the letters and turning any other sign into `-`.
  wrong: |
    tools: [desk_listOpen]
    view:
      component: ap:text
      bindings:
        text: {source: tool, ref: desk_listopen}
  right: |
    tools: [desk_listopen]
    view:
      component: ap:text
      bindings:
        text: {source: tool, ref: desk_listopen}

action-name:
  meaning: >-
    An action or input name is not 1 to 64 letters, digits, `_`, `.` and `-`.
  why: >-
    The CRD's schema refuses any other name.
  wrong: |
    actions: [{name: sum up, prompt: Sum up the queue.}]
    view: {component: ap:button, props: {label: Sum up, action: sum up}}
  right: |
    actions: [{name: sum-up, prompt: Sum up the queue.}]
    view: {component: ap:button, props: {label: Sum up, action: sum-up}}

tool-or-prompt:
  meaning: >-
    An action has both `tool` and `prompt`, or neither.
  why: >-
    An action either calls a tool or sends the agent a message.
  wrong: |
    actions: [{name: ask}]
    view: {component: ap:button, props: {label: Sum up, action: ask}}
  right: |
    actions: [{name: ask, prompt: Sum up the queue.}]
    view: {component: ap:button, props: {label: Sum up, action: ask}}

unknown-tool:
  meaning: >-
    An action or binding uses a tool that `spec.tools` does not list.
  why: >-
    The list is what the page asks its AgentClass to grant.
  wrong: |
    view:
      component: ap:text
      bindings:
        text: {source: tool, ref: desk_count}
  right: |
    tools: [desk_count]
    view:
      component: ap:text
      bindings:
        text: {source: tool, ref: desk_count}

unknown-action:
  meaning: >-
    A control or binding names an action that `spec.actions` does not declare.
  why: >-
    Only the author can say what a control fires, so every action is declared in the spec.
  wrong: |
    view: {component: ap:button, props: {label: Sum up, action: ask}}
  right: |
    actions: [{name: ask, prompt: Sum up the queue.}]
    view: {component: ap:button, props: {label: Sum up, action: ask}}

unknown-parameter:
  meaning: >-
    A placeholder names neither a parameter key nor an input of its action.
  why: >-
    Nothing would ever fill it in. A date range drives `NAME.from` and `NAME.to`, and never `NAME`.
  wrong: |
    actions: [{name: ask, prompt: "Sum up since {period}"}]
    view:
      component: ap:stack
      children:
        - {component: ap:daterange, props: {param: period}}
        - {component: ap:button, props: {action: ask}}
  right: |
    actions: [{name: ask, prompt: "Sum up since {period.from}"}]
    view:
      component: ap:stack
      children:
        - {component: ap:daterange, props: {param: period}}
        - {component: ap:button, props: {action: ask}}

input-is-parameter:
  meaning: >-
    An action's input has the name of a parameter key.
  why: >-
    A placeholder of that name could mean either. Every action can use the parameters, without listing them.
  wrong: |
    actions: [{name: ask, prompt: "Sum up {team}", inputs: [team]}]
    view:
      component: ap:stack
      children:
        - {component: ap:select, props: {param: team, placeholder: Pick a team}}
        - {component: ap:button, props: {action: ask}}
  right: |
    actions: [{name: ask, prompt: "Sum up {team}"}]
    view:
      component: ap:stack
      children:
        - {component: ap:select, props: {param: team, placeholder: Pick a team}}
        - {component: ap:button, props: {action: ask}}

unknown-component:
  meaning: >-
    A component is not in the catalog.
  why: >-
    The platform renders only its catalog. Names are exact, in lower case and with their prefix.
  wrong: |
    view: {component: Text, props: {text: Hello}}
  right: |
    view: {component: ap:text, props: {text: Hello}}

unknown-prop:
  meaning: >-
    A component has no such prop.
  why: >-
    What it holds would never show. `agentui catalog NAME` lists a component's props.
  wrong: |
    view: {component: ap:markdown, props: {text: Hello}}
  right: |
    view: {component: ap:markdown, props: {body: Hello}}

not-a-container:
  meaning: >-
    A component that is not a container has children.
  why: >-
    The children would never show.
  wrong: |
    view:
      component: ap:alert
      children:
        - {component: ap:text, props: {text: Hello}}
  right: |
    view:
      component: ap:card
      children:
        - {component: ap:text, props: {text: Hello}}

page-too-deep:
  meaning: >-
    The page is more than 32 nodes deep.
  why: >-
    The platform limits the depth. Slots add a root, and a writable slot a hook.
  wrong: |
    view: {component: ap:card, children: [{component: ap:card, children: [{component: ap:card, children: [
      {component: ap:card, children: [{component: ap:card, children: [{component: ap:card, children: [
      {component: ap:card, children: [{component: ap:card, children: [{component: ap:card, children: [
      {component: ap:card, children: [{component: ap:card, children: [{component: ap:card, children: [
      {component: ap:card, children: [{component: ap:card, children: [{component: ap:card, children: [
      {component: ap:card, children: [{component: ap:card, children: [{component: ap:card, children: [
      {component: ap:card, children: [{component: ap:card, children: [{component: ap:card, children: [
      {component: ap:card, children: [{component: ap:card, children: [{component: ap:card, children: [
      {component: ap:card, children: [{component: ap:card, children: [{component: ap:card, children: [
      {component: ap:card, children: [{component: ap:card, children: [{component: ap:card, children: [
      {component: ap:card, children: [{component: ap:card, children: [{component: ap:text}]}]}]}]}]}]}]}]}]}]}]}]}]}]}]}]}]}]}]}]}]}]}]}]}]}]}]}]}]}]}]}]}
  right: |
    view:
      component: ap:card
      children:
        - {component: ap:text, props: {text: Hello}}

too-many-nodes:
  meaning: >-
    The page has more than 512 nodes.
  why: >-
    The platform limits their number. Data inside props does not count, so a table may hold thousands of rows.
  wrong: |
    view:
      component: ap:stack
      children:
        - &a {component: ap:text, props: {text: Hello}}
        - &b {component: ap:stack, children: [*a, *a, *a, *a, *a, *a, *a, *a]}
        - &c {component: ap:stack, children: [*b, *b, *b, *b, *b, *b, *b, *b]}
        - &d {component: ap:stack, children: [*c, *c, *c, *c, *c, *c, *c, *c]}
  right: |
    view: {component: ap:table, props: {columns: [{key: word}], rows: [{word: Hello}, {word: Again}]}}

page-not-root:
  meaning: >-
    `oap:page` stands elsewhere than at the root of `view`.
  why: >-
    It sets the layout of the whole page.
  wrong: |
    view:
      component: ap:stack
      children:
        - {component: oap:page}
  right: |
    view:
      component: oap:page
      children:
        - {component: ap:stack}

nested-hook:
  meaning: >-
    A hook lies inside another hook or a writable slot.
  why: >-
    A fill replaces all that a hook holds, the inner hook included.
  wrong: |
    view:
      component: oap:generative
      props: {name: outer, allowedComponents: [ap:text]}
      children:
        - {component: oap:generative, props: {name: inner, allowedComponents: [ap:text]}}
  right: |
    view:
      component: ap:stack
      children:
        - {component: oap:generative, props: {name: outer, allowedComponents: [ap:text]}}
        - {component: oap:generative, props: {name: inner, allowedComponents: [ap:text]}}

structural-component:
  meaning: >-
    `allowedComponents` names `oap:page` or `oap:generative`.
  why: >-
    Only the author lays out the page and its hooks. An event that holds one of the two gets this code too.
  wrong: |
    view: {component: oap:generative, props: {name: main, allowedComponents: [oap:page]}}
  right: |
    view: {component: oap:generative, props: {name: main, allowedComponents: [ap:stack]}}

unknown-step:
  meaning: >-
    A hook's `step` is not an id in the page's one, unbound `ap:steps`.
  why: >-
    The step decides when the hook shows, so it must be known from the page alone.
  wrong: |
    view:
      component: ap:stack
      children:
        - {component: ap:steps, props: {steps: [{id: plan}]}}
        - {component: oap:generative, props: {name: main, allowedComponents: [ap:text], step: ship}}
  right: |
    view:
      component: ap:stack
      children:
        - {component: ap:steps, props: {steps: [{id: plan}]}}
        - {component: oap:generative, props: {name: main, allowedComponents: [ap:text], step: plan}}

not-bindable:
  meaning: >-
    A binding is for a prop that cannot be bound.
  why: >-
    The platform reads only some props at run time. `agentui catalog NAME` marks them.
  wrong: |
    view:
      component: ap:metric
      bindings:
        label: {source: artifact, ref: total}
  right: |
    view:
      component: ap:metric
      bindings:
        value: {source: artifact, ref: total}

action-binding-args:
  meaning: >-
    A binding to an action has an `args` key.
  why: >-
    Such a binding reads how the latest run went, and runs nothing.
  wrong: |
    tools: [sync]
    actions: [{name: sync, tool: sync}]
    view:
      component: ap:text
      bindings:
        text: {source: action, ref: sync, args: {}}
  right: |
    tools: [sync]
    actions: [{name: sync, tool: sync}]
    view:
      component: ap:text
      bindings:
        text: {source: action, ref: sync}

invalid-selector:
  meaning: >-
    A binding's `select` is malformed, or has over 16 segments or 256 bytes.
  why: >-
    A selector walks the keys of objects. It cannot pick one item of a list.
  wrong: |
    view:
      component: ap:table
      props: {columns: [{key: name}]}
      bindings:
        rows: {source: artifact, ref: report, select: "teams[*].lead"}
  right: |
    view:
      component: ap:table
      props: {columns: [{key: name}]}
      bindings:
        rows: {source: artifact, ref: report, select: "teams[].lead"}

unknown-input:
  meaning: >-
    A form's field is not an input of the form's action.
  why: >-
    A form sends every field, and the platform refuses an input that the action does not list.
  wrong: |
    actions: [{name: send, prompt: "Note {text}", inputs: [text]}]
    view:
      component: ap:form
      props: {action: send, fields: [{name: note}]}
  right: |
    actions: [{name: send, prompt: "Note {text}", inputs: [text]}]
    view:
      component: ap:form
      props: {action: send, fields: [{name: text}]}

unknown-form-field:
  meaning: >-
    A key of a form's `values` names no field.
  why: >-
    That text would never show.
  wrong: |
    actions: [{name: send, prompt: "Note {text}", inputs: [text]}]
    view:
      component: ap:form
      props: {action: send, fields: [{name: text}], values: {note: Hello}}
  right: |
    actions: [{name: send, prompt: "Note {text}", inputs: [text]}]
    view:
      component: ap:form
      props: {action: send, fields: [{name: text}], values: {text: Hello}}

component-not-allowed:
  meaning: >-
    A fill holds a component that its hook's `allowedComponents` does not list.
  why: >-
    The list is the author's limit on what an agent may show there, at every depth.
  page: |
    view: {component: oap:generative, props: {name: main, allowedComponents: [ap:text]}}
  wrong: |
    {"type": "ui", "component": "ap:markdown", "props": {"body": "Hello"}}
  right: |
    {"type": "ui", "component": "ap:text", "props": {"text": "Hello"}}

unknown-hook:
  meaning: >-
    An event names a hook that the page lacks, or another one than the gate's `--hook`.
  why: >-
    Each hook allows its own components, so an event must land in the hook that it was checked for.
  page: |
    view: {component: oap:generative, props: {name: main, allowedComponents: [ap:text]}}
  wrong: |
    {"type": "ui", "hook": "mian", "component": "ap:text", "props": {"text": "Hello"}}
  right: |
    {"type": "ui", "hook": "main", "component": "ap:text", "props": {"text": "Hello"}}

wrong-kind:
  meaning: >-
    `agentui check` only: `kind` or `apiVersion` is nearly that of an AgentUI.
  why: >-
    kubectl would refuse the object, and a check that skipped it would pass in silence.
  manifest: true
  wrong: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentUi
    metadata: {name: desk}
    spec:
      view: {component: ap:text, props: {text: Hello}}
  right: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentUI
    metadata: {name: desk}
    spec:
      view: {component: ap:text, props: {text: Hello}}

unreadable:
  meaning: >-
    A review, file or event cannot be read, or kubectl could not read the file.
  why: >-
    kubectl's parser is stricter than the YAML standard in a few places, such as a question mark inside brackets.
  manifest: true
  wrong: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentUI
    metadata: {name: desk}
    spec:
      view: {component: ap:text, props: {text: Ready?}}
  right: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentUI
    metadata: {name: desk}
    spec:
      view: {component: ap:text, props: {text: "Ready?"}}

internal-error:
  meaning: >-
    The webhook failed while it checked the page. This is a bug in the webhook.
  why: >-
    The write is denied so that no unchecked page gets in. Please report it, with the page.

invalid-agent:
  meaning: >-
    An agent's folder cannot be packed or installed.
  why: >-
    Its `manifests/*.yaml` must hold exactly one AgentClass and no List, and each dependency must be an agent's folder
    below it.
