//! The finding codes. Users match on them, so a code is never renamed or reused.

/// The severity says what a finding does to a write.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// Denies it.
    Error,
    /// Denies it only in strict mode. One that an operator has denied is reported as an error.
    Warning,
    /// Does not deny it, even in strict mode.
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

/// A name that stands for several codes in `--deny` and `--allow`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Group {
    /// The page is valid, and breaks on screen.
    Broken,
    /// The page does not fit its classes and servers.
    Bundle,
    /// A real server is likely to refuse a call, or to ignore a part of it.
    Likely,
    /// Something could not be checked.
    Unchecked,
}

impl Group {
    pub const ALL: [Group; 4] = [Group::Broken, Group::Bundle, Group::Likely, Group::Unchecked];

    pub fn named(name: &str) -> Option<Group> {
        Group::ALL.into_iter().find(|group| group.as_str() == name)
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Group::Broken => "broken",
            Group::Bundle => "bundle",
            Group::Likely => "likely",
            Group::Unchecked => "unchecked",
        }
    }

    pub fn codes(self) -> impl Iterator<Item = Code> {
        Code::ALL.iter().copied().filter(move |code| code.group() == Some(self))
    }
}

/// The sections of the list of codes.
enum Section {
    Error,
    Warning,
    BrokenWarning,
    BundleWarning,
    LikelyWarning,
    BundleNote,
    UncheckedNote,
    Note,
}

macro_rules! codes {
    ($($section:ident { $($variant:ident $name:literal)* })*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum Code { $($($variant,)*)* }

        impl Code {
            pub const ALL: &[Code] = &[$($(Code::$variant,)*)*];

            pub fn as_str(self) -> &'static str {
                match self { $($(Code::$variant => $name,)*)* }
            }

            fn section(self) -> Section {
                match self { $($(Code::$variant)|* => Section::$section,)* }
            }
        }
    };
}

impl Code {
    pub fn named(name: &str) -> Option<Code> {
        Code::ALL.iter().copied().find(|code| code.as_str() == name)
    }

    pub fn severity(self) -> Severity {
        match self.section() {
            Section::Error => Severity::Error,
            Section::Warning | Section::BrokenWarning | Section::BundleWarning | Section::LikelyWarning => {
                Severity::Warning
            }
            Section::BundleNote | Section::UncheckedNote | Section::Note => Severity::Note,
        }
    }

    pub fn group(self) -> Option<Group> {
        match self.section() {
            Section::BrokenWarning => Some(Group::Broken),
            Section::BundleWarning | Section::BundleNote => Some(Group::Bundle),
            Section::LikelyWarning => Some(Group::Likely),
            Section::UncheckedNote => Some(Group::Unchecked),
            Section::Error | Section::Warning | Section::Note => None,
        }
    }

    /// Whether the finding depends on objects other than its own, which may be applied later.
    pub fn depends_on_others(self) -> bool {
        matches!(self.group(), Some(Group::Bundle | Group::Likely | Group::Unchecked))
    }

    /// Whether `--deny` and `--allow` take it.
    pub fn has_level(self) -> bool {
        self.severity() == Severity::Warning || self.group().is_some()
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
        InvalidAgent "invalid-agent"
        Unreadable "unreadable"
        InternalError "internal-error"
    }
    Warning {
        UnlistedValue "unlisted-value"
        IncompleteItem "incomplete-item"
        SuspectValue "suspect-value"
        Repeated "repeated"
        RepeatedKey "repeated-key"
        BareBoolean "bare-boolean"
        ToolRefSpelling "tool-ref-spelling"
        DoubleBraces "double-braces"
        NotAPlaceholder "not-a-placeholder"
        ArgsOnPrompt "args-on-prompt"
        NoAction "no-action"
        RailWithoutSteps "rail-without-steps"
        UnusedAction "unused-action"
        UnusedTool "unused-tool"
        Deprecated "deprecated"
    }
    BrokenWarning {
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
        UnknownMemoryKind "unknown-memory-kind"
        RoundedInteger "rounded-integer"
        SelectorMisses "selector-misses"
        WrongShape "wrong-shape"
        ObjectInCell "object-in-cell"
        SeriesNotNumbers "series-not-numbers"
    }
    BundleWarning {
        ToolNotOffered "tool-not-offered"
        ToolNotAppOnly "tool-not-app-only"
        AppToolsDisabled "app-tools-disabled"
        ToolAlwaysDenied "tool-always-denied"
        BindingNotReadOnly "binding-not-read-only"
        ArgumentNotAllowed "argument-not-allowed"
        ClassLacksGrant "class-lacks-grant"
        HooksNeverFilled "hooks-never-filled"
        NotPacked "not-packed"
        ToolNotServed "tool-not-served"
        ArgumentMissing "argument-missing"
        ArgumentWrongType "argument-wrong-type"
        ArgumentBadValue "argument-bad-value"
        OptionNotAccepted "option-not-accepted"
        CallRefused "call-refused"
        VariantNotReadOnly "variant-not-read-only"
        ConstraintFails "constraint-fails"
        ResourceIdMissing "resource-id-missing"
    }
    LikelyWarning {
        ParamNotString "param-not-string"
        ArgumentUnknown "argument-unknown"
        ArgsAbsent "args-absent"
        ReadOnlyDisputed "read-only-disputed"
    }
    BundleNote {
        MissingGrant "missing-grant"
        PageWithoutClass "page-without-class"
    }
    UncheckedNote {
        ClassUnknown "class-unknown"
        ServerUnknown "server-unknown"
        DefinitionsDiffer "definitions-differ"
        BundleNotChecked "bundle-not-checked"
        NotRendered "not-rendered"
        FileNotChecked "file-not-checked"
        SetAtInstall "set-at-install"
        CallNotChecked "call-not-checked"
        DataNotChecked "data-not-checked"
    }
    Note {
        LegacySlots "legacy-slots"
        PolicyFile "policy-file"
        UnusedData "unused-data"
        MoreFindings "more-findings"
    }
}
