//! The vocabulary: which components exist, and what their props may hold.

mod data;
pub mod describe;
mod format;
mod load;
mod prop;
pub mod schema;
pub mod spec;

pub use prop::{Expected, Limits, Prop, Props, Shape};

use crate::value::Map;

/// The built-in catalog and the rules follow this commit of the platform.
pub const PLATFORM_COMMIT: &str = "4f8034b";

pub const PAGE: &str = "oap:page";
pub const HOOK: &str = "oap:generative";
pub const STACK: &str = "ap:stack";
const STRUCTURAL_PREFIX: &str = "oap:";

/// The components that a page may use.
#[derive(Debug, Clone)]
pub struct Catalog {
    /// Components that are switched off stay in the map, so that a message can say so.
    components: Map<String, Component>,
}

#[derive(Debug, Clone)]
pub struct Component {
    pub name: String,
    pub description: String,
    pub is_container: bool,
    pub props: Props,
    pub kind: Kind,
    /// No catalog file has added or replaced it, so it is known how it renders.
    pub is_stock: bool,
    /// Some prop drives a parameter or names an action, which is true of few components.
    pub has_references: bool,
    /// A deprecated component has the name of the one to use instead, or a few words on what to do.
    pub successor: Option<String>,
    is_enabled: bool,
}

/// The components with a rule that data cannot express.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Page,
    Hook,
    Steps,
    Form,
    Tabs,
    Grid,
    Heading,
    Table,
    Chart,
    Select,
    DateRange,
    Button,
    Question,
    Notice,
    RawHtml,
    Other,
}

impl Kind {
    fn named(name: &str) -> Kind {
        match name {
            PAGE => Kind::Page,
            HOOK => Kind::Hook,
            "ap:steps" => Kind::Steps,
            "ap:form" => Kind::Form,
            "ap:tabs" => Kind::Tabs,
            "ap:grid" => Kind::Grid,
            "ap:heading" => Kind::Heading,
            "ap:table" => Kind::Table,
            "ap:chart" => Kind::Chart,
            "ap:select" => Kind::Select,
            "ap:daterange" => Kind::DateRange,
            "ap:button" => Kind::Button,
            "ap:question" => Kind::Question,
            "ap:notice" => Kind::Notice,
            "ap:raw_html" => Kind::RawHtml,
            _ => Kind::Other,
        }
    }
}

impl Component {
    pub fn stock_kind(&self) -> Kind {
        if self.is_stock { self.kind } else { Kind::Other }
    }

    /// Whether it is known how the platform shows this prop's value.
    pub fn is_stock_prop(&self, prop: &str) -> bool {
        self.is_stock && self.props.get(prop).is_some_and(|prop| !prop.is_added)
    }

    pub fn can_bind(&self, prop: &str) -> bool {
        self.props.get(prop).is_some_and(|prop| prop.is_bindable)
    }

    pub fn is_structural(&self) -> bool {
        self.name.starts_with(STRUCTURAL_PREFIX)
    }
}

impl Catalog {
    /// The platform's own components.
    pub fn builtin() -> Catalog {
        let mut catalog = Catalog { components: Map::default() };
        catalog.load(include_str!("builtin.yaml"), load::Author::Us).expect("every test loads the built-in catalog");
        catalog
    }

    /// Applies a user's catalog file on top of this one.
    pub(crate) fn apply(&mut self, text: &str) -> Result<(), crate::value::file::ReadError> {
        self.load(text, load::Author::User)
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Component> {
        self.components.get(name).filter(|component| component.is_enabled)
    }

    pub(crate) fn components(&self) -> impl Iterator<Item = &Component> + Clone {
        self.components.values().filter(|component| component.is_enabled)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.components().map(|component| component.name.as_str())
    }

    /// Returns the names of the components that a fill may use.
    pub(crate) fn fillable_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.components().filter(|component| !component.is_structural()).map(|component| component.name.as_str())
    }

    pub(crate) fn is_switched_off(&self, name: &str) -> bool {
        self.components.get(name).is_some_and(|component| !component.is_enabled)
    }
}
