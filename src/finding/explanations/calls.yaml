tool-not-served:
  meaning: >-
    An MCPServer lists a tool that is not on the first page of the real server's tool list.
  why: >-
    No session of the agent starts, even if nothing uses that tool. The name must match exactly, so an MCPServer with
    `name: log` fails on a server whose tool is `git_log`. Correct the name, or remove the tool from the MCPServer.
  toolList: |
    tools: [{name: git_log}]
  wrong: |
    tools: [{name: log}]
  right: |
    tools: [{name: git_log}]

argument-missing:
  meaning: >-
    A call lacks an argument that the real server's tool requires.
  why: >-
    The server refuses the call. A binding shows an error box, and an action fails.
  server: |
    - name: list
      visibility: [app]
      args: {unconstrainedArgs: true}
      effects: {readOnly: true}
      permission: {stateImpact: readonly, check: {resourceType: desk, permission: read, resourceIDExpr: '"main"'}}
  toolList: |
    tools:
      - name: list
        annotations: {readOnlyHint: true}
        inputSchema: {type: object, properties: {queue: {type: string, enum: [billing, sales]}}, required: [queue]}
  wrong: |
    tools: [desk_list]
    view: {component: ap:text, bindings: {text: {source: tool, ref: desk_list, args: {}}}}
  right: |
    tools: [desk_list]
    view: {component: ap:text, bindings: {text: {source: tool, ref: desk_list, args: {queue: billing}}}}

argument-wrong-type:
  meaning: >-
    An argument has a type that the real server's tool does not take.
  why: >-
    The platform converts no value, so the server refuses the call. For a value such as `"5"` that is only likely, since some servers convert it.
  server: |
    - name: list
      visibility: [app]
      args: {unconstrainedArgs: true}
      effects: {readOnly: true}
      permission: {stateImpact: readonly, check: {resourceType: desk, permission: read, resourceIDExpr: '"main"'}}
  toolList: |
    tools:
      - name: list
        annotations: {readOnlyHint: true}
        inputSchema: {type: object, properties: {limit: {type: integer, maximum: 50}}}
  wrong: |
    tools: [desk_list]
    view: {component: ap:text, bindings: {text: {source: tool, ref: desk_list, args: {limit: [20]}}}}
  right: |
    tools: [desk_list]
    view: {component: ap:text, bindings: {text: {source: tool, ref: desk_list, args: {limit: 20}}}}

argument-bad-value:
  meaning: >-
    An argument is outside the values, the range, the size or the pattern that the real server's tool takes.
  why: >-
    The server refuses the call.
  server: |
    - name: list
      visibility: [app]
      args: {unconstrainedArgs: true}
      effects: {readOnly: true}
      permission: {stateImpact: readonly, check: {resourceType: desk, permission: read, resourceIDExpr: '"main"'}}
  toolList: |
    tools:
      - name: list
        annotations: {readOnlyHint: true}
        inputSchema: {type: object, properties: {limit: {type: integer, maximum: 50}}}
  wrong: |
    tools: [desk_list]
    view: {component: ap:text, bindings: {text: {source: tool, ref: desk_list, args: {limit: 100}}}}
  right: |
    tools: [desk_list]
    view: {component: ap:text, bindings: {text: {source: tool, ref: desk_list, args: {limit: 50}}}}

option-not-accepted:
  meaning: >-
    An option, a default or a row can fill a placeholder with a value that the real server's tool does not take.
  why: >-
    The server refuses the call whenever the viewer makes that choice.
  server: |
    - name: list
      visibility: [app]
      args: {unconstrainedArgs: true}
      effects: {readOnly: true}
      permission: {stateImpact: readonly, check: {resourceType: desk, permission: read, resourceIDExpr: '"main"'}}
  toolList: |
    tools:
      - name: list
        annotations: {readOnlyHint: true}
        inputSchema: {type: object, properties: {queue: {type: string, enum: [billing, sales]}}, required: [queue]}
  wrong: |
    tools: [desk_list]
    view:
      component: ap:stack
      children:
        - {component: ap:select, props: {param: choice, value: "support", options: [{value: "support"}]}}
        - {component: ap:text, bindings: {text: {source: tool, ref: desk_list, args: {queue: {$param: choice}}}}}
  right: |
    tools: [desk_list]
    view:
      component: ap:stack
      children:
        - {component: ap:select, props: {param: choice, value: "billing", options: [{value: "billing"}]}}
        - {component: ap:text, bindings: {text: {source: tool, ref: desk_list, args: {queue: {$param: choice}}}}}

call-refused:
  meaning: >-
    The real server refused a binding when `agentui record --results` ran it.
  why: >-
    A server may refuse what its schema allows, such as an unknown time zone. The binding shows an error box.
  server: |
    - name: list
      visibility: [app]
      args: {unconstrainedArgs: true}
      effects: {readOnly: true}
      permission: {stateImpact: readonly, check: {resourceType: desk, permission: read, resourceIDExpr: '"main"'}}
  toolList: |
    tools:
      - name: list
        annotations: {readOnlyHint: true}
        inputSchema: {type: object}
    calls: [{tool: list, args: {zone: Mars}, error: Unknown time zone}, {tool: list, args: {zone: UTC}, result: noon}]
  wrong: |
    tools: [desk_list]
    view: {component: ap:text, bindings: {text: {source: tool, ref: desk_list, args: {zone: Mars}}}}
  right: |
    tools: [desk_list]
    view: {component: ap:text, bindings: {text: {source: tool, ref: desk_list, args: {zone: UTC}}}}

variant-not-read-only:
  meaning: >-
    The arguments of a binding select a permission that is not `readonly`, or a `when` of `permissionVariants` fails.
  why: >-
    A binding shows an error box, and an action is denied. A `when` that reads an absent argument fails.
  server: |
    - name: list
      visibility: [app]
      args: {allowedFields: [kind]}
      effects: {readOnly: true}
      permission: {stateImpact: passthrough}
      permissionVariants:
        - when: args.kind == "contacts"
          check: {stateImpact: readonly, check: {resourceType: desk, permission: read, resourceIDExpr: '"main"'}}
  wrong: |
    tools: [desk_list]
    view: {component: ap:text, bindings: {text: {source: tool, ref: desk_list, args: {kind: companies}}}}
  right: |
    tools: [desk_list]
    view: {component: ap:text, bindings: {text: {source: tool, ref: desk_list, args: {kind: contacts}}}}

constraint-fails:
  meaning: >-
    An entry of the tool's `args.constraints` is false for a call, or fails on it.
  why: >-
    A binding shows an error box, and an action is denied. A placeholder is always a string, so compare `int(args.limit)` and not `args.limit`.
  server: |
    - name: list
      visibility: [app]
      args: {allowedFields: [limit], constraints: [{cel: args.limit <= 50}]}
      effects: {readOnly: true}
      permission: {stateImpact: readonly, check: {resourceType: desk, permission: read, resourceIDExpr: '"main"'}}
  wrong: |
    tools: [desk_list]
    view: {component: ap:text, bindings: {text: {source: tool, ref: desk_list, args: {limit: 100}}}}
  right: |
    tools: [desk_list]
    view: {component: ap:text, bindings: {text: {source: tool, ref: desk_list, args: {limit: 20}}}}

resource-id-missing:
  meaning: >-
    The tool's permission check gets no resource id from a call's arguments.
  why: >-
    The call is denied, unless the class sets `authz.toolCalls.mode` to something other than `enforcing`.
  server: |
    - name: list
      visibility: [app]
      args: {unconstrainedArgs: true}
      effects: {readOnly: true}
      permission: {stateImpact: readonly, check: {resourceType: desk, permission: read, resourceIDTemplate: "{queue}"}}
  wrong: |
    tools: [desk_list]
    view: {component: ap:text, bindings: {text: {source: tool, ref: desk_list, args: {}}}}
  right: |
    tools: [desk_list]
    view: {component: ap:text, bindings: {text: {source: tool, ref: desk_list, args: {queue: billing}}}}

param-not-string:
  meaning: >-
    A placeholder stands where the real server's tool takes a number or a boolean.
  why: >-
    A placeholder is always sent as a string, so a refusal is likely. A server on the Python SDK converts `"5"`, but not `""` or `"all"`.
  server: |
    - name: list
      visibility: [app]
      args: {unconstrainedArgs: true}
      effects: {readOnly: true}
      permission: {stateImpact: readonly, check: {resourceType: desk, permission: read, resourceIDExpr: '"main"'}}
  toolList: |
    tools:
      - name: list
        annotations: {readOnlyHint: true}
        inputSchema: {type: object, properties: {limit: {type: integer, maximum: 50}}}
  wrong: |
    tools: [desk_list]
    view:
      component: ap:stack
      children:
        - {component: ap:select, props: {param: choice, value: "20", options: [{value: "20"}]}}
        - {component: ap:text, bindings: {text: {source: tool, ref: desk_list, args: {limit: {$param: choice}}}}}
  right: |
    tools: [desk_list]
    view: {component: ap:text, bindings: {text: {source: tool, ref: desk_list, args: {limit: 20}}}}

argument-unknown:
  meaning: >-
    A call has an argument that the real server's tool does not declare.
  why: >-
    It likely has no effect. Where the schema forbids other keys, the server refuses the call.
  server: |
    - name: list
      visibility: [app]
      args: {unconstrainedArgs: true}
      effects: {readOnly: true}
      permission: {stateImpact: readonly, check: {resourceType: desk, permission: read, resourceIDExpr: '"main"'}}
  toolList: |
    tools:
      - name: list
        annotations: {readOnlyHint: true}
        inputSchema: {type: object, properties: {limit: {type: integer, maximum: 50}}}
  wrong: |
    tools: [desk_list]
    view: {component: ap:text, bindings: {text: {source: tool, ref: desk_list, args: {limt: 20}}}}
  right: |
    tools: [desk_list]
    view: {component: ap:text, bindings: {text: {source: tool, ref: desk_list, args: {limit: 20}}}}

args-absent:
  meaning: >-
    A call has no `args`.
  why: >-
    The platform then sends null, which a server on the TypeScript SDK likely refuses.
  server: |
    - name: list
      visibility: [app]
      args: {unconstrainedArgs: true}
      effects: {readOnly: true}
      permission: {stateImpact: readonly, check: {resourceType: desk, permission: read, resourceIDExpr: '"main"'}}
  toolList: |
    tools:
      - name: list
        annotations: {readOnlyHint: true}
        inputSchema: {type: object, properties: {limit: {type: integer, maximum: 50}}}
  wrong: |
    tools: [desk_list]
    view: {component: ap:text, bindings: {text: {source: tool, ref: desk_list}}}
  right: |
    tools: [desk_list]
    view: {component: ap:text, bindings: {text: {source: tool, ref: desk_list, args: {}}}}

read-only-disputed:
  meaning: >-
    The MCPServer calls a tool read-only, and the real server does not.
  why: >-
    The platform trusts the MCPServer, so a binding likely writes on each load. The doubt is weak where the server gives no `readOnlyHint` at all.
  server: |
    - name: list
      visibility: [app]
      args: {unconstrainedArgs: true}
      effects: {readOnly: true}
      permission: {stateImpact: readonly, check: {resourceType: desk, permission: read, resourceIDExpr: '"main"'}}
  toolList: |
    tools:
      - name: list
        annotations: {readOnlyHint: false}
        inputSchema: {type: object}
  wrong: |
    tools: [desk_list]
    view: {component: ap:text, bindings: {text: {source: tool, ref: desk_list, args: {}}}}
  right: |
    view: {component: ap:text, props: {text: No tool is bound.}}
