//! Reads a catalog file. Every fault has a place and a fix.

mod fields;
mod props;

use fields::{Fields, fault, mapping};
use props::{Level, read_props};

use super::{Catalog, Component, Kind, STACK, STRUCTURAL_PREFIX};
use crate::finding::suggest::question;
use crate::text::quoted;
use crate::value::file::{Fault, read_all};
use crate::value::{Json, Value};

const FORMAT_VERSION: i64 = 1;
const MAX_NAME: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Author {
    Us,
    User,
}

impl Catalog {
    pub(super) fn load(&mut self, text: &str, author: Author) -> Result<(), Fault> {
        let documents = read_all(text)?;
        if documents.is_empty() {
            return Err(Fault::new(&(0..0), "the catalog is empty", "start it with \"components:\""));
        }
        for document in &documents {
            let (root, version) = (document.root(), document.root().get("version"));
            if version.is_present() && version.value() != Value::Integer(FORMAT_VERSION) {
                let help = format!("write version: {FORMAT_VERSION} without quotes, or upgrade agentui");
                return Err(fault(version, "unknown catalog version", help));
            }
            let file = Fields::of(root, "a catalog", &["version", "components"])?;
            let missing = || fault(root, "the catalog has no components", "add \"components:\"");
            for (name, entry) in mapping(file.get("components").ok_or_else(missing)?, "components")? {
                self.load_component(name, entry, author)?;
            }
            if let Some(key) = document.repeated_key() {
                let name = text.get(key.clone()).unwrap_or_default().trim_matches(['"', '\'']);
                return Err(Fault::new(key, format!("{} stands twice", quoted(name)), "keep one"));
            }
        }
        Ok(())
    }

    fn load_component(&mut self, name: &str, entry: Json, author: Author) -> Result<(), Fault> {
        let fault = |problem: &str, help: &str| Err(fault(entry.key(), format!("{} {problem}", quoted(name)), help));
        let is_plain = |character: char| character.is_ascii_alphanumeric() || "_-.:/".contains(character);
        if name.is_empty() || name.len() > MAX_NAME || !name.chars().all(is_plain) {
            return fault(
                "is not a component name",
                "use 1 to 64 letters, digits, \"_\", \"-\", \".\", \":\" and \"/\"",
            );
        }
        if author == Author::User && (name.starts_with(STRUCTURAL_PREFIX) || name == STACK) {
            return fault(
                "cannot be added or changed",
                "leave ap:stack and oap:* alone, since slots and hooks are built from them",
            );
        }

        let fields = Fields::of(entry, "a component", &["description", "container", "props", "enabled"])?;
        if fields.boolean("enabled")? == Some(false) {
            let Some(component) = self.components.get_mut(name) else {
                let help = question(name, self.names()).unwrap_or("remove it".into());
                return fault("is not in the catalog, so it cannot be switched off", &help);
            };
            component.is_enabled = false;
            return Ok(());
        }
        // Replacing it with a component that has no props is not what this means.
        if fields.get("enabled").is_some() && entry.entries().count() == 1 {
            return match self.get(name) {
                Some(_) => Ok(()),
                None => fault("has no definition to enable", "give it props, or remove the entry that switches it off"),
            };
        }
        let props =
            fields.get("props").map(|props| read_props(props, Level::Component)).transpose()?.unwrap_or_default();
        let component = Component {
            name: name.to_owned(),
            description: fields.description()?,
            is_container: fields.flag("container")?,
            kind: Kind::named(name),
            is_stock: author == Author::Us,
            has_references: props.values().any(|prop| !prop.parameter_suffixes.is_empty() || prop.holds_action()),
            is_enabled: true,
            props,
        };
        self.components.insert(name.to_owned(), component);
        Ok(())
    }
}
