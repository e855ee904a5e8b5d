//! The finding codes. Users match on them, so a code is never renamed or reused.

/// What a finding does to a write.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Denies it.
    Error,
    /// Denies it only in strict mode. One that an operator has denied is reported as an error.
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

#[derive(PartialEq)]
enum Group {
    Error,
    Warning,
    /// Warnings of a page that breaks on screen.
    Screen,
    Note,
}

macro_rules! codes {
    ($($group:ident { $($variant:ident $name:literal)* })*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum Code { $($($variant,)*)* }

        impl Code {
            pub const ALL: &[Code] = &[$($(Code::$variant,)*)*];

            pub fn as_str(self) -> &'static str {
                match self { $($(Code::$variant => $name,)*)* }
            }

            fn group(self) -> Group {
                match self { $($(Code::$variant)|* => Group::$group,)* }
            }
        }
    };
}

impl Code {
    pub fn named(name: &str) -> Option<Code> {
        Code::ALL.iter().copied().find(|code| code.as_str() == name)
    }

    pub fn severity(self) -> Severity {
        match self.group() {
            Group::Error => Severity::Error,
            Group::Warning | Group::Screen => Severity::Warning,
            Group::Note => Severity::Note,
        }
    }

    pub fn breaks_on_screen(self) -> bool {
        self.group() == Group::Screen
    }

    /// Whether a placeholder in the value at the finding would be its cause. A prompt or an argument may hold braces.
    pub fn judges_whole_value(self) -> bool {
        use Code::*;
        !matches!(
            self,
            TooLong
                | LineBreak
                | DuplicateName
                | Repeated
                | RepeatedKey
                | UnknownParameter
                | DoubleBraces
                | TemplateInArgs
        )
    }
}

// Each has an entry in explanations/.
codes! {
    Error {
        WrongType "wrong-type"
        MissingValue "missing-value"
        InvalidValue "invalid-value"
        InvalidFormat "invalid-format"
        TooLong "too-long"
        LineBreak "line-break"
        DuplicateName "duplicate-name"
        UnknownField "unknown-field"
        ViewOrSlots "view-or-slots"
        NestingTooDeep "nesting-too-deep"
        ToolName "tool-name"
        ActionName "action-name"
        ToolOrPrompt "tool-or-prompt"
        UnknownTool "unknown-tool"
        UnknownAction "unknown-action"
        UnknownParameter "unknown-parameter"
        InputIsParameter "input-is-parameter"
        UnknownComponent "unknown-component"
        UnknownProp "unknown-prop"
        NotAContainer "not-a-container"
        PageTooDeep "page-too-deep"
        TooManyNodes "too-many-nodes"
        PageNotRoot "page-not-root"
        NestedHook "nested-hook"
        StructuralComponent "structural-component"
        UnknownStep "unknown-step"
        NotBindable "not-bindable"
        ActionBindingArgs "action-binding-args"
        InvalidSelector "invalid-selector"
        UnknownInput "unknown-input"
        UnknownFormField "unknown-form-field"
        ComponentNotAllowed "component-not-allowed"
        UnknownHook "unknown-hook"
        WrongKind "wrong-kind"
        Unreadable "unreadable"
        InternalError "internal-error"
    }
    Warning {
        UnlistedValue "unlisted-value"
        IncompleteItem "incomplete-item"
        SuspectValue "suspect-value"
        Repeated "repeated"
        RepeatedKey "repeated-key"
        ToolRefSpelling "tool-ref-spelling"
        DoubleBraces "double-braces"
        NotAPlaceholder "not-a-placeholder"
        ArgsOnPrompt "args-on-prompt"
        NoAction "no-action"
        RailWithoutSteps "rail-without-steps"
        UnusedAction "unused-action"
        UnusedTool "unused-tool"
    }
    Screen {
        NullItem "null-item"
        TooManyBindings "too-many-bindings"
        ToolArgsNotObject "tool-args-not-object"
        SelectOnNonObject "select-on-non-object"
        MemoryArgsInvalid "memory-args-invalid"
        MemoryTimeParam "memory-time-param"
        ListIntoText "list-into-text"
        NestedListSelect "nested-list-select"
        ActionIntoList "action-into-list"
        StuckDisabled "stuck-disabled"
        PromptActionBinding "prompt-action-binding"
        InputNotSupplied "input-not-supplied"
        RowKeyNotInput "row-key-not-input"
        FieldNotUsed "field-not-used"
        ControlWithoutParam "control-without-param"
        SelectValueNotOption "select-value-not-option"
        SelectLooksChosen "select-looks-chosen"
        ChoiceWithoutLabel "choice-without-label"
        QuestionWithoutChoices "question-without-choices"
        ChoicesIgnored "choices-ignored"
        TabsValueUnmatched "tabs-value-unmatched"
        TabWithoutChild "tab-without-child"
        TableWithoutColumns "table-without-columns"
        ColumnKeyMissing "column-key-missing"
        ChartWithoutSeries "chart-without-series"
        ChartKeyMissing "chart-key-missing"
        RawHtmlPlaceholder "raw-html-placeholder"
        RailStepHookNested "rail-step-hook-nested"
        RailHoldsPage "rail-holds-page"
        TemplateInArgs "template-in-args"
        ConflictingDefaults "conflicting-defaults"
    }
    Note {
        LegacySlots "legacy-slots"
        MissingGrant "missing-grant"
        MoreFindings "more-findings"
    }
}
