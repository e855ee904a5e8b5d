# Warnings and notes. A test runs each example: the wrong one gives that code alone, and the right one nothing.
# An example is a spec, unless the entry says `manifest` or gives a `page` for an event to fill.

unlisted-value:
  meaning: >-
    A value is not one that the component knows.
  why: >-
    Another word renders as the default, and a number above the range as its highest value.
  wrong: |
    view: {component: ap:stack, props: {gap: large}}
  right: |
    view: {component: ap:stack, props: {gap: lg}}

incomplete-item:
  meaning: >-
    A list item lacks the key that gives it meaning.
  why: >-
    A column without a key is blank, and a tab, option, series or choice without one cannot be told from the others.
  wrong: |
    view: {component: ap:table, props: {columns: [{header: Ticket}]}}
  right: |
    view: {component: ap:table, props: {columns: [{key: id, header: Ticket}]}}

suspect-value:
  meaning: >-
    A date, session reference or other value does not have the advised form.
  why: >-
    The platform passes it on as written, and whatever reads it is likely to refuse it.
  wrong: |
    view: {component: ap:daterange, props: {param: period, from: yesterday}}
  right: |
    view: {component: ap:daterange, props: {param: period, from: "2026-01-05T00:00:00Z"}}

repeated:
  meaning: >-
    A tool is listed twice, or two form fields have one name.
  why: >-
    The second adds nothing. Of two fields with one name, only one value is sent.
  wrong: |
    tools: [desk_count, desk_count]
    view: {component: oap:generative, props: {name: main, allowedComponents: [ap:text]}}
  right: |
    tools: [desk_count]
    view: {component: oap:generative, props: {name: main, allowedComponents: [ap:text]}}

repeated-key:
  meaning: >-
    A mapping in a file has one key twice.
  why: >-
    kubectl keeps the last value and drops the other in silence, so only `check` can see this. The usual cause is a
    missing dash between two items. No fix and no migration touches such a mapping.
  wrong: |
    view:
      component: ap:stack
      children:
        - component: ap:heading
          component: ap:text
  right: |
    view:
      component: ap:stack
      children:
        - component: ap:heading
        - component: ap:text

tool-ref-spelling:
  meaning: >-
    A binding's tool `ref` differs from the key that it is turned into.
  why: >-
    It works, but a search for the tool's name misses this use.
  wrong: |
    tools: [desk_count]
    view:
      component: ap:text
      bindings:
        text: {source: tool, ref: Desk_Count}
  right: |
    tools: [desk_count]
    view:
      component: ap:text
      bindings:
        text: {source: tool, ref: desk_count}

double-braces:
  meaning: >-
    A prompt holds `{{name}}`.
  why: >-
    The browser fills in the inner pair and leaves the outer, so the agent gets `{red}`, braces and all. A name that
    has no value is sent as it stands.
  wrong: |
    actions: [{name: ask, prompt: "Sum up {{team}}"}]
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

not-a-placeholder:
  meaning: >-
    A `$param` key has siblings or no string value, so it is sent as it stands.
  why: >-
    A placeholder has no default. Give the control one.
  wrong: |
    tools: [desk_count]
    view:
      component: ap:stack
      children:
        - {component: ap:select, props: {param: team, placeholder: Pick a team}}
        - component: ap:text
          bindings:
            text: {source: tool, ref: desk_count, args: {team: {$param: team, default: red}}}
  right: |
    tools: [desk_count]
    view:
      component: ap:stack
      children:
        - {component: ap:select, props: {param: team, placeholder: Pick a team}}
        - component: ap:text
          bindings:
            text: {source: tool, ref: desk_count, args: {team: {$param: team}}}

args-on-prompt:
  meaning: >-
    A prompt action has `args`.
  why: >-
    The agent gets only the prompt's text.
  wrong: |
    actions: [{name: ask, prompt: Sum up the queue., args: {days: 7}}]
    view: {component: ap:button, props: {label: Sum up, action: ask}}
  right: |
    actions: [{name: ask, prompt: Sum up the last 7 days.}]
    view: {component: ap:button, props: {label: Sum up, action: ask}}

no-action:
  meaning: >-
    A button or form fires no action.
  why: >-
    The viewer sees a control that does nothing. A button is disabled.
  wrong: |
    view: {component: ap:button, props: {label: Sum up}}
  right: |
    actions: [{name: ask, prompt: Sum up the queue.}]
    view: {component: ap:button, props: {label: Sum up, action: ask}}

rail-without-steps:
  meaning: >-
    The `rail` layout has no `ap:steps` to show.
  why: >-
    The rail stays empty, and the viewer has no step to select.
  wrong: |
    view:
      component: oap:page
      props: {layout: rail}
      children:
        - {component: ap:text, props: {text: Hello}}
  right: |
    view:
      component: oap:page
      props: {layout: rail}
      children:
        - {component: ap:steps, props: {steps: [{id: plan}]}}
        - {component: ap:text, props: {text: Hello}}

unused-action:
  meaning: >-
    Nothing uses an action, and the page has no hook.
  why: >-
    Its control is probably missing. With a hook there is no warning, since a fill may fire it.
  wrong: |
    actions: [{name: ask, prompt: Sum up the queue.}]
    view: {component: ap:text, props: {text: Hello}}
  right: |
    actions: [{name: ask, prompt: Sum up the queue.}]
    view: {component: ap:button, props: {label: Sum up, action: ask}}

unused-tool:
  meaning: >-
    Nothing uses a tool, and the page has no hook.
  why: >-
    The page asks for more access than it needs. With a hook there is no warning, since a fill may use it.
  wrong: |
    tools: [desk_count]
    view: {component: ap:text, props: {text: Hello}}
  right: |
    view: {component: ap:text, props: {text: Hello}}

deprecated:
  meaning: >-
    A catalog file marks this component or prop as deprecated.
  why: >-
    It still works, and a later build of the platform may drop it. The finding names its successor.
  catalog: |
    components:
      ap:badge: {extend: true, deprecated: ap:text}
  wrong: |
    view: {component: ap:badge, props: {text: New}}
  right: |
    view: {component: ap:text, props: {text: New}}

legacy-slots:
  meaning: >-
    The page uses `slots`, the legacy form.
  why: >-
    It still works, but has no layout, steps or limits on fills. `agentui migrate` rewrites it.
  wrong: |
    slots:
      - name: main
        default: {component: ap:text, props: {text: Hello}}
  right: |
    view:
      component: ap:stack
      children:
        - {component: ap:text, props: {text: Hello}}

more-findings:
  meaning: >-
    Says how many findings were left out.
  why: >-
    Up to 50 errors and 50 warnings are shown for a page. Fix those to see the rest; `check --fix` is not limited.
  wrong: |
    view:
      component: ap:stack
      children:
        - &a {component: text}
        - &b {component: ap:stack, children: [*a, *a, *a, *a, *a, *a, *a, *a]}
        - &c {component: ap:stack, children: [*b, *b, *b, *b, *b, *b, *b, *b]}
  right: |
    view:
      component: ap:stack
      children:
        - &a {component: ap:text}
        - &b {component: ap:stack, children: [*a, *a, *a, *a, *a, *a, *a, *a]}
        - &c {component: ap:stack, children: [*b, *b, *b, *b, *b, *b, *b, *b]}

policy-file:
  meaning: >-
    The policy file loads, but part of it does not do what it seems to.
  why: >-
    Only the first override that matches a namespace applies, so one after `["*"]` leaves its team on the earlier
    settings. And a file in UTF-16 works here, while Helm cannot put it into the chart.

bare-boolean:
  meaning: >-
    A key or value in `args` is a bare `y`, `n`, `yes`, `no`, `on` or `off`.
  why: >-
    kubectl reads these as `true` or `false`, so the tool gets another argument than the one that you see. Quote the
    word, or write `true` or `false` if you mean that.
  wrong: |
    tools: [desk_click]
    actions:
      - {name: click, tool: desk_click, args: {x: 10, y: 20}}
    view: {component: ap:button, props: {action: click}}
  right: |
    tools: [desk_click]
    actions:
      - {name: click, tool: desk_click, args: {x: 10, "y": 20}}
    view: {component: ap:button, props: {action: click}}

unused-data:
  meaning: >-
    No binding of the checked pages reads a key of the data file.
  why: >-
    If the key is misspelt, the binding that it is meant for was not checked against it.
