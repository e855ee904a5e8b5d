# Pages that do not fit their classes and servers. `beside` holds the objects that both examples share.

tool-not-offered:
  meaning: >-
    No server of the page's class offers a tool that the page lists.
  why: >-
    The tool is dead: each click fails, and a binding to it shows an error box. A tool's name is the `name` of an
    entry of the class's `mcpServers`, then `_`, then the name that this server gives the tool, all in lower case.
  beside: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentClass
    metadata: {name: helper}
    spec:
      mcpServers: [{name: desk, ref: desk-api}]
      agentUI: {ref: desk, grantedTools: [desk_count]}
    ---
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: MCPServer
    metadata: {name: desk-api}
    spec:
      spicedbSchema:
        resources:
          - {name: desk, standing: session-only, relations: [{name: member, subjectType: user}], permissions: [{name: view, expr: member}]}
      mcpUiAppTools: {enabled: true}
      tools:
        - name: count
          visibility: [app]
          effects: {readOnly: true}
          permission:
            stateImpact: readonly
            check: {resourceType: desk, resourceIDExpr: '"main"', permission: view}
  wrong: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentUI
    metadata: {name: desk}
    spec:
      tools: [desk_cuont]
      view: {component: ap:text, bindings: {text: {source: tool, ref: desk_cuont}}}
  right: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentUI
    metadata: {name: desk}
    spec:
      tools: [desk_count]
      view: {component: ap:text, bindings: {text: {source: tool, ref: desk_count, args: {}}}}

tool-not-app-only:
  meaning: >-
    A tool's `visibility` lacks `app`, or has `model`.
  why: >-
    A page can call only a tool that the model cannot, so this one is dead. To let both use a function, the server
    must define two tools.
  beside: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentUI
    metadata: {name: desk}
    spec:
      tools: [desk_count]
      view: {component: ap:text, bindings: {text: {source: tool, ref: desk_count, args: {}}}}
    ---
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentClass
    metadata: {name: helper}
    spec:
      mcpServers: [{name: desk, ref: desk-api}]
      agentUI: {ref: desk, grantedTools: [desk_count]}
  wrong: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: MCPServer
    metadata: {name: desk-api}
    spec:
      spicedbSchema:
        resources:
          - {name: desk, standing: session-only, relations: [{name: member, subjectType: user}], permissions: [{name: view, expr: member}]}
      mcpUiAppTools: {enabled: true}
      tools:
        - name: count
          visibility: [app, model]
          effects: {readOnly: true}
          permission:
            stateImpact: readonly
            check: {resourceType: desk, resourceIDExpr: '"main"', permission: view}
  right: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: MCPServer
    metadata: {name: desk-api}
    spec:
      spicedbSchema:
        resources:
          - {name: desk, standing: session-only, relations: [{name: member, subjectType: user}], permissions: [{name: view, expr: member}]}
      mcpUiAppTools: {enabled: true}
      tools:
        - name: count
          visibility: [app]
          effects: {readOnly: true}
          permission:
            stateImpact: readonly
            check: {resourceType: desk, resourceIDExpr: '"main"', permission: view}

app-tools-disabled:
  meaning: >-
    The server of a page's tool lacks `mcpUiAppTools.enabled: true`.
  why: >-
    All of that server's tools are dead on every page.
  beside: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentUI
    metadata: {name: desk}
    spec:
      tools: [desk_count]
      view: {component: ap:text, bindings: {text: {source: tool, ref: desk_count, args: {}}}}
    ---
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentClass
    metadata: {name: helper}
    spec:
      mcpServers: [{name: desk, ref: desk-api}]
      agentUI: {ref: desk, grantedTools: [desk_count]}
  wrong: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: MCPServer
    metadata: {name: desk-api}
    spec:
      spicedbSchema:
        resources:
          - {name: desk, standing: session-only, relations: [{name: member, subjectType: user}], permissions: [{name: view, expr: member}]}
      tools:
        - name: count
          visibility: [app]
          effects: {readOnly: true}
          permission:
            stateImpact: readonly
            check: {resourceType: desk, resourceIDExpr: '"main"', permission: view}
  right: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: MCPServer
    metadata: {name: desk-api}
    spec:
      spicedbSchema:
        resources:
          - {name: desk, standing: session-only, relations: [{name: member, subjectType: user}], permissions: [{name: view, expr: member}]}
      mcpUiAppTools: {enabled: true}
      tools:
        - name: count
          visibility: [app]
          effects: {readOnly: true}
          permission:
            stateImpact: readonly
            check: {resourceType: desk, resourceIDExpr: '"main"', permission: view}

tool-always-denied:
  meaning: >-
    A tool has both `effects.destructive` and `deny.effects.destructive`.
  why: >-
    Every call of it is denied.
  beside: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentUI
    metadata: {name: desk}
    spec:
      tools: [desk_count]
      actions: [{name: reset, tool: desk_count, args: {}}]
      view: {component: ap:button, props: {label: Reset, action: reset}}
    ---
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentClass
    metadata: {name: helper}
    spec:
      mcpServers: [{name: desk, ref: desk-api}]
      agentUI: {ref: desk, grantedTools: [desk_count]}
  wrong: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: MCPServer
    metadata: {name: desk-api}
    spec:
      spicedbSchema:
        resources:
          - {name: desk, standing: session-only, relations: [{name: member, subjectType: user}], permissions: [{name: view, expr: member}]}
      mcpUiAppTools: {enabled: true}
      tools:
        - name: count
          visibility: [app]
          effects: {destructive: true}
          permission:
            stateImpact: readonly
            check: {resourceType: desk, resourceIDExpr: '"main"', permission: view}
          deny: {effects: {destructive: true}}
  right: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: MCPServer
    metadata: {name: desk-api}
    spec:
      spicedbSchema:
        resources:
          - {name: desk, standing: session-only, relations: [{name: member, subjectType: user}], permissions: [{name: view, expr: member}]}
      mcpUiAppTools: {enabled: true}
      tools:
        - name: count
          visibility: [app]
          effects: {destructive: true}
          permission:
            stateImpact: readonly
            check: {resourceType: desk, resourceIDExpr: '"main"', permission: view}

binding-not-read-only:
  meaning: >-
    A binding names a tool that is not read-only.
  why: >-
    The binding shows an error box, and the platform refuses every fill of the page. A tool is read-only if
    `effects.readOnly` is true, and `readonly` is the `stateImpact` of its `permission` or of one of its
    `permissionVariants`. An action may name any tool.
  beside: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentUI
    metadata: {name: desk}
    spec:
      tools: [desk_count]
      view: {component: ap:text, bindings: {text: {source: tool, ref: desk_count, args: {}}}}
    ---
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentClass
    metadata: {name: helper}
    spec:
      mcpServers: [{name: desk, ref: desk-api}]
      agentUI: {ref: desk, grantedTools: [desk_count]}
  wrong: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: MCPServer
    metadata: {name: desk-api}
    spec:
      spicedbSchema:
        resources:
          - {name: desk, standing: session-only, relations: [{name: member, subjectType: user}], permissions: [{name: view, expr: member}]}
      mcpUiAppTools: {enabled: true}
      tools:
        - name: count
          visibility: [app]
          effects: {}
          permission:
            stateImpact: readonly
            check: {resourceType: desk, resourceIDExpr: '"main"', permission: view}
  right: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: MCPServer
    metadata: {name: desk-api}
    spec:
      spicedbSchema:
        resources:
          - {name: desk, standing: session-only, relations: [{name: member, subjectType: user}], permissions: [{name: view, expr: member}]}
      mcpUiAppTools: {enabled: true}
      tools:
        - name: count
          visibility: [app]
          effects: {readOnly: true}
          permission:
            stateImpact: readonly
            check: {resourceType: desk, resourceIDExpr: '"main"', permission: view}

argument-not-allowed:
  meaning: >-
    A top-level key of `args` is not among the tool's `args.allowedFields`.
  why: >-
    Every call with that key is denied. The match is exact. A list that is empty or absent allows no key, unless
    `args.unconstrainedArgs` is true.
  beside: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentClass
    metadata: {name: helper}
    spec:
      mcpServers: [{name: desk, ref: desk-api}]
      agentUI: {ref: desk, grantedTools: [desk_count]}
    ---
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: MCPServer
    metadata: {name: desk-api}
    spec:
      spicedbSchema:
        resources:
          - {name: desk, standing: session-only, relations: [{name: member, subjectType: user}], permissions: [{name: view, expr: member}]}
      mcpUiAppTools: {enabled: true}
      tools:
        - name: count
          visibility: [app]
          effects: {readOnly: true}
          permission:
            stateImpact: readonly
            check: {resourceType: desk, resourceIDExpr: '"main"', permission: view}
          args: {allowedFields: [queue]}
  wrong: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentUI
    metadata: {name: desk}
    spec:
      tools: [desk_count]
      view: {component: ap:text, bindings: {text: {source: tool, ref: desk_count, args: {Queue: a}}}}
  right: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentUI
    metadata: {name: desk}
    spec:
      tools: [desk_count]
      view: {component: ap:text, bindings: {text: {source: tool, ref: desk_count, args: {queue: a}}}}

class-lacks-grant:
  meaning: >-
    The page uses a tool that one of its classes grants, and another does not.
  why: >-
    A viewer has exactly one class, and under that other one the tool is dead. The page's status still says Valid. A
    class may leave out a tool that only fills would use.
  beside: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentUI
    metadata: {name: desk}
    spec:
      tools: [desk_count]
      view: {component: ap:text, bindings: {text: {source: tool, ref: desk_count, args: {}}}}
    ---
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentClass
    metadata: {name: helper}
    spec:
      mcpServers: [{name: desk, ref: desk-api}]
      agentUI: {ref: desk, grantedTools: [desk_count]}
    ---
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: MCPServer
    metadata: {name: desk-api}
    spec:
      spicedbSchema:
        resources:
          - {name: desk, standing: session-only, relations: [{name: member, subjectType: user}], permissions: [{name: view, expr: member}]}
      mcpUiAppTools: {enabled: true}
      tools:
        - name: count
          visibility: [app]
          effects: {readOnly: true}
          permission:
            stateImpact: readonly
            check: {resourceType: desk, resourceIDExpr: '"main"', permission: view}
  wrong: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentClass
    metadata: {name: intern}
    spec:
      mcpServers: [{name: desk, ref: desk-api}]
      agentUI: {ref: desk, grantedTools: []}
  right: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentClass
    metadata: {name: intern}
    spec:
      mcpServers: [{name: desk, ref: desk-api}]
      agentUI: {ref: desk, grantedTools: [desk_count]}

hooks-never-filled:
  meaning: >-
    The page has a hook, and none of its classes has the capability `update_view`.
  why: >-
    The agent cannot fill a hook, so each keeps its author's children for ever.
  beside: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentUI
    metadata: {name: desk}
    spec:
      view: {component: oap:generative, props: {name: main, allowedComponents: [ap:text]}}
  wrong: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentClass
    metadata: {name: helper}
    spec:
      agentUI: {ref: desk}
  right: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentClass
    metadata: {name: helper}
    spec:
      agentUI: {ref: desk}
      capabilities: {update_view: {}}

missing-grant:
  meaning: >-
    No AgentClass that refers to the page grants a tool that it lists.
  why: >-
    A page that uses such a tool is invalid until the grant exists, and a class whose page is invalid starts no
    session at all. It is only a note, because the class may be applied after its page.
  beside: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentUI
    metadata: {name: desk}
    spec:
      tools: [desk_count]
      view: {component: ap:text, bindings: {text: {source: tool, ref: desk_count, args: {}}}}
    ---
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: MCPServer
    metadata: {name: desk-api}
    spec:
      spicedbSchema:
        resources:
          - {name: desk, standing: session-only, relations: [{name: member, subjectType: user}], permissions: [{name: view, expr: member}]}
      mcpUiAppTools: {enabled: true}
      tools:
        - name: count
          visibility: [app]
          effects: {readOnly: true}
          permission:
            stateImpact: readonly
            check: {resourceType: desk, resourceIDExpr: '"main"', permission: view}
  wrong: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentClass
    metadata: {name: helper}
    spec:
      mcpServers: [{name: desk, ref: desk-api}]
      agentUI: {ref: desk, grantedTools: []}
  right: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentClass
    metadata: {name: helper}
    spec:
      mcpServers: [{name: desk, ref: desk-api}]
      agentUI: {ref: desk, grantedTools: [desk_count]}

page-without-class:
  meaning: >-
    No class refers to the page, while one refers to a page that is not in the input.
  why: >-
    That class is probably meant for this page. kustomize's `namePrefix` has this effect, since it renames the page
    and leaves the class's `ref` alone. A page with tools gets the same advice with its `missing-grant`.
  beside: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentUI
    metadata: {name: prod-desk}
    spec:
      view: {component: ap:text, props: {text: Hello}}
  wrong: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentClass
    metadata: {name: helper}
    spec:
      agentUI: {ref: desk}
  right: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentClass
    metadata: {name: helper}
    spec:
      agentUI: {ref: prod-desk}

server-unknown:
  meaning: >-
    A tool would come from an MCPServer that was not found.
  why: >-
    A class that names a missing server starts no session at all. It is only a note, because the server may lie in
    other files, which `--bundle` adds, or be applied later.
  beside: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentUI
    metadata: {name: desk}
    spec:
      tools: [desk_count]
      view: {component: ap:text, bindings: {text: {source: tool, ref: desk_count, args: {}}}}
  wrong: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentClass
    metadata: {name: helper}
    spec:
      mcpServers: [{name: desk, ref: desk-api}]
      agentUI: {ref: desk, grantedTools: [desk_count]}
  right: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentClass
    metadata: {name: helper}
    spec:
      mcpServers: [{name: desk, ref: desk-api}]
      agentUI: {ref: desk, grantedTools: [desk_count]}
    ---
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: MCPServer
    metadata: {name: desk-api}
    spec:
      spicedbSchema:
        resources:
          - {name: desk, standing: session-only, relations: [{name: member, subjectType: user}], permissions: [{name: view, expr: member}]}
      mcpUiAppTools: {enabled: true}
      tools:
        - name: count
          visibility: [app]
          effects: {readOnly: true}
          permission:
            stateImpact: readonly
            check: {resourceType: desk, resourceIDExpr: '"main"', permission: view}

definitions-differ:
  meaning: >-
    The input defines a page's class or server more than once, with differences that matter to pages.
  why: >-
    Overlays do that, and nothing says which definition will be applied. So only a fault that all of them have is
    reported. Check the rendered output of each overlay to see the rest.
  beside: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentUI
    metadata: {name: desk}
    spec:
      tools: [desk_count]
      view: {component: ap:text, bindings: {text: {source: tool, ref: desk_count, args: {}}}}
    ---
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: AgentClass
    metadata: {name: helper}
    spec:
      mcpServers: [{name: desk, ref: desk-api}]
      agentUI: {ref: desk, grantedTools: [desk_count]}
    ---
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: MCPServer
    metadata: {name: desk-api}
    spec:
      spicedbSchema:
        resources:
          - {name: desk, standing: session-only, relations: [{name: member, subjectType: user}], permissions: [{name: view, expr: member}]}
      mcpUiAppTools: {enabled: true}
      tools:
        - name: count
          visibility: [app]
          effects: {readOnly: true}
          permission:
            stateImpact: readonly
            check: {resourceType: desk, resourceIDExpr: '"main"', permission: view}
  wrong: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: MCPServer
    metadata: {name: desk-api}
    spec:
      spicedbSchema:
        resources:
          - {name: desk, standing: session-only, relations: [{name: member, subjectType: user}], permissions: [{name: view, expr: member}]}
      mcpUiAppTools: {enabled: true}
      tools:
        - name: count
          visibility: [model]
          effects: {readOnly: true}
          permission:
            stateImpact: readonly
            check: {resourceType: desk, resourceIDExpr: '"main"', permission: view}
  right: |
    apiVersion: agentprimitives.authzed.com/v1alpha1
    kind: MCPServer
    metadata: {name: desk-api}
    spec:
      spicedbSchema:
        resources:
          - {name: desk, standing: session-only, relations: [{name: member, subjectType: user}], permissions: [{name: view, expr: member}]}
      mcpUiAppTools: {enabled: true}
      tools:
        - name: count
          visibility: [app]
          effects: {readOnly: true}
          permission:
            stateImpact: readonly
            check: {resourceType: desk, resourceIDExpr: '"main"', permission: view}

not-packed:
  meaning: >-
    An agent's class names a page or a server that stands only in a file which is never packed.
  why: >-
    Only the files `manifests/*.yaml` are installed. Those that end in `.yml` or `.json`, or lie in a subfolder, are
    skipped in silence, and the class then starts no session.
