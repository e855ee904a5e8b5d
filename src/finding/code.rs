//! The finding codes. Users match on them, so a code is never renamed or reused.

/// What a finding does to a write.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Denies it.
    Error,
    /// Denies it only in strict mode.
    Warning,
    /// Never denies it.
    Note,
}

impl Severity {
    /// `error`, `warning` or `note`.
    pub fn as_str(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        }
    }
}

macro_rules! codes {
    ($($variant:ident $name:literal $severity:ident $meaning:literal)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum Code { $($variant),* }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$variant),*];

            pub fn as_str(self) -> &'static str {
                match self { $(Code::$variant => $name),* }
            }

            pub fn severity(self) -> Severity {
                match self { $(Code::$variant => Severity::$severity),* }
            }

            /// The text of the reference page.
            pub fn meaning(self) -> &'static str {
                match self { $(Code::$variant => $meaning),* }
            }
        }
    };
}

codes! {
    WrongType "wrong-type" Error "A value has the wrong JSON type, or is null where null is not allowed."
    MissingValue "missing-value" Error "A value that is needed is absent, empty or blank."
    InvalidValue "invalid-value" Error "A value is not one of those allowed, or is out of range."
    InvalidFormat "invalid-format" Error "A string is not the label, timestamp, session reference or artifact id that it must be."
    TooLong "too-long" Error "A string has too many characters, or a list too many items."
    LineBreak "line-break" Error "A one-line string holds CR or LF."
    DuplicateName "duplicate-name" Error "Two actions, inputs, slots, hooks or steps have one name."
    UnknownField "unknown-field" Error "A node, binding or list item has a key that it cannot have. `agentui check` also finds them in the rest of the manifest."
    ViewOrSlots "view-or-slots" Error "The spec has both `view` and `slots`, or neither."
    NestingTooDeep "nesting-too-deep" Error "JSON nests more than 100 levels deep, counting `spec` as 1."
    ToolName "tool-name" Error "A tool name is not 1 to 128 lower-case letters, digits, `_` and `-`."
    ActionName "action-name" Error "An action or input name is not 1 to 64 letters, digits, `_`, `.` and `-`."
    ToolOrPrompt "tool-or-prompt" Error "An action has both `tool` and `prompt`, or neither."
    UnknownTool "unknown-tool" Error "An action or binding uses a tool that `spec.tools` does not list."
    UnknownAction "unknown-action" Error "A control or binding names an action that `spec.actions` does not declare."
    UnknownParameter "unknown-parameter" Error "A placeholder names neither a parameter key nor an input of its action."
    InputIsParameter "input-is-parameter" Error "An action's input has the name of a parameter key."
    UnknownComponent "unknown-component" Error "A component is not in the catalog."
    UnknownProp "unknown-prop" Error "A component has no such prop."
    NotAContainer "not-a-container" Error "A component that is not a container has children."
    PageTooDeep "page-too-deep" Error "The page is more than 32 nodes deep."
    TooManyNodes "too-many-nodes" Error "The page has more than 512 nodes."
    PageNotRoot "page-not-root" Error "`oap:page` stands elsewhere than at the root of `view`."
    NestedHook "nested-hook" Error "A hook lies inside another hook or a writable slot."
    StructuralComponent "structural-component" Error "`allowedComponents` names `oap:page` or `oap:generative`."
    UnknownStep "unknown-step" Error "A hook's `step` is not an id in the page's one, unbound `ap:steps`."
    NotBindable "not-bindable" Error "A binding is for a prop that cannot be bound."
    ActionBindingArgs "action-binding-args" Error "A binding to an action has an `args` key."
    InvalidSelector "invalid-selector" Error "A binding's `select` is malformed, or has over 16 segments or 256 bytes."
    UnknownInput "unknown-input" Error "A form's field is not an input of the form's action."
    UnknownFormField "unknown-form-field" Error "A key of a form's `values` names no field."
    ComponentNotAllowed "component-not-allowed" Error "A fill holds a component that its hook's `allowedComponents` does not list."
    WrongKind "wrong-kind" Error "`agentui check` only: `kind` or `apiVersion` is nearly that of an AgentUI."
    Unreadable "unreadable" Error "The review or file could not be read, so the page was not checked."
    InternalError "internal-error" Error "The webhook failed while it checked the page. This is a bug in the webhook."
    UnlistedValue "unlisted-value" Warning "A value is not one that the component knows, so it renders as the default."
    IncompleteItem "incomplete-item" Warning "A list item lacks the key that gives it meaning."
    SuspectValue "suspect-value" Warning "A date, session reference or other value does not have the advised form."
    NullItem "null-item" Warning "A list inside props has a null item."
    Repeated "repeated" Warning "A tool is listed twice, or two form fields have one name."
    ToolRefSpelling "tool-ref-spelling" Warning "A binding's tool `ref` differs from the key that it is turned into."
    DoubleBraces "double-braces" Warning "A prompt holds `{{name}}`, which is sent as plain text."
    NotAPlaceholder "not-a-placeholder" Warning "A `$param` key has siblings or no string value, so it is sent as it stands."
    ArgsOnPrompt "args-on-prompt" Warning "A prompt action has `args`."
    NoAction "no-action" Warning "A button or form fires no action."
    RailWithoutSteps "rail-without-steps" Warning "The `rail` layout has no `ap:steps` to show."
    UnusedAction "unused-action" Warning "Nothing uses an action, and the page has no hook."
    UnusedTool "unused-tool" Warning "Nothing uses a tool, and the page has no hook."
    LegacySlots "legacy-slots" Note "The page uses `slots`, the legacy form."
    MissingGrant "missing-grant" Note "No AgentClass that refers to the page grants a tool that it lists."
    MoreFindings "more-findings" Note "Says how many findings were left out."
}
