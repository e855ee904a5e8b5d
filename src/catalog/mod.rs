//! The vocabulary: which components exist, and what their props may hold.

pub mod describe;
mod format;
mod load;
mod prop;
pub mod schema;

pub use prop::{Limits, Prop, Props, Shape};

use crate::validate::{Map, Set};

pub const PAGE: &str = "oap:page";
pub const HOOK: &str = "oap:generative";
pub const STACK: &str = "ap:stack";
const STRUCTURAL_PREFIX: &str = "oap:";

/// The components that a page may use.
#[derive(Debug, Clone)]
pub struct Catalog {
    components: Map<String, Component>,
    switched_off: Set<String>,
}

#[derive(Debug, Clone)]
pub struct Component {
    pub name: String,
    pub description: String,
    pub is_container: bool,
    pub props: Props,
    pub drives_parameters: bool,
    pub builtin: Option<Builtin>,
}

/// The components with a rule that data cannot express.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Builtin {
    Page,
    Hook,
    Steps,
    Form,
}

impl Builtin {
    fn named(name: &str) -> Option<Builtin> {
        match name {
            PAGE => Some(Builtin::Page),
            HOOK => Some(Builtin::Hook),
            "ap:steps" => Some(Builtin::Steps),
            "ap:form" => Some(Builtin::Form),
            _ => None,
        }
    }
}

impl Component {
    pub fn is_structural(&self) -> bool {
        self.name.starts_with(STRUCTURAL_PREFIX)
    }
}

impl Catalog {
    /// The platform's own components.
    pub fn builtin() -> Catalog {
        let mut catalog = Catalog { components: Map::default(), switched_off: Set::default() };
        catalog.load(include_str!("builtin.yaml"), load::Author::Us).expect("every test loads the built-in catalog");
        catalog
    }

    /// Applies a user's catalog file on top of this one.
    pub(crate) fn extend(&mut self, text: &str) -> Result<(), crate::source::Fault> {
        self.load(text, load::Author::User)
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Component> {
        self.components.get(name)
    }

    pub(crate) fn components(&self) -> impl Iterator<Item = &Component> + Clone {
        self.components.values()
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.components.keys().map(String::as_str)
    }

    pub(crate) fn is_switched_off(&self, name: &str) -> bool {
        self.switched_off.contains(name)
    }
}
