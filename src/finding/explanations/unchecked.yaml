class-unknown:
  meaning: >-
    The page lists tools, and no AgentClass that could refer to it was found.
  why: >-
    So none of its tools was checked. Check the page together with its class and servers, or name their files with
    `--bundle`. If they live in another repository, use `--allow class-unknown`.

bundle-not-checked:
  meaning: >-
    Some of a page's tools were not checked against its classes and servers.
  why: >-
    In files, a field that decides it is malformed, holds a placeholder such as `${NAME}`, or is set at install. Or there
    are over 100 classes, or over 16 definitions of one server. In a cluster, the namespace is too large for the
    webhook's cache, or a write reaches more pages than one review has time for. The page's own rules were checked.

not-rendered:
  meaning: >-
    A kustomization or a Helm chart that mentions pages could not be rendered, so nothing in it was checked.
  why: >-
    It needs `kubectl` or `helm` on PATH, and must render with no network and no plugin. The finding gives the cause. A
    chart that needs values gets them from `charts` in `.agentui.yaml`.

file-not-checked:
  meaning: >-
    A file holds something that could not be used, such as an encrypted page or no data at all.
  why: >-
    The checks that depend on it did not run. To check an encrypted file, decrypt it into `agentui check -`.

set-at-install:
  meaning: >-
    A question of the agent's `oap.yaml` sets this part of the page.
  why: >-
    The installer's answer replaces what is written, with or without a default, so that part was not checked.

call-not-checked:
  meaning: >-
    A call was not checked against its tool's schema, or against one of its permission rules.
  why: >-
    The schema is missing or cannot be read, or the expression does not parse, passes a limit, or uses a function that
    only the platform has, such as `host.of`. The finding gives the cause.

data-not-checked:
  meaning: >-
    The sample data has results for a binding's tool, but none that is known to belong to its arguments.
  why: >-
    A tool can answer in another shape for other arguments, so the binding was not checked. List each result with its
    arguments under `calls`.
  data: |
    calls: [{tool: count, args: {queue: billing}, result: 4}]
  wrong: |
    tools: [count]
    view: {component: ap:metric, props: {label: Open}, bindings: {value: {source: tool, ref: count, args: {queue: sales}}}}
  right: |
    tools: [count]
    view: {component: ap:metric, props: {label: Open}, bindings: {value: {source: tool, ref: count, args: {queue: billing}}}}
