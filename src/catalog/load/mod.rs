//! Reads a catalog file. Every fault has a place and a fix.

mod fields;
mod props;

use fields::{Fields, mapping};
use props::{Level, read_props};

use super::{Builtin, Catalog, Component, STACK, STRUCTURAL_PREFIX};
use crate::source::{Content, Entry, Fault, read_objects};
use crate::text::quoted;
use crate::validate::suggest::Suggester;

const FORMAT_VERSION: u64 = 1;
const MAX_NAME: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Author {
    Us,
    User,
}

impl Catalog {
    pub(super) fn load(&mut self, text: &str, author: Author) -> Result<(), Fault> {
        let mut documents = Vec::new();
        read_objects(text, &mut |document| documents.push(document))?;
        if documents.is_empty() {
            return Err(Fault::new(&(0..0), "the catalog is empty", "start it with \"components:\""));
        }
        for document in &documents {
            if let Some(version) = document.get("version")
                && !matches!(&version.content, Content::Number(number) if number.as_u64() == Some(FORMAT_VERSION))
            {
                let fix = format!("write version: {FORMAT_VERSION} without quotes, or upgrade agentui");
                return Err(Fault::new(&version.span, "unknown catalog version", fix));
            }
            let file = Fields::of(document, "a catalog", &["version", "components"])?;
            let missing = || Fault::new(&document.span, "the catalog has no components", "add \"components:\"");
            for entry in mapping(file.get("components").ok_or_else(missing)?, "components")? {
                self.load_component(entry, author)?;
            }
        }
        Ok(())
    }

    fn load_component(&mut self, entry: &Entry, author: Author) -> Result<(), Fault> {
        let name = &*entry.key;
        let fault =
            |problem: &str, fix: &str| Err(Fault::new(&entry.key_span, format!("{} {problem}", quoted(name)), fix));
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

        let fields = Fields::of(&entry.value, "a component", &["description", "container", "props", "enabled"])?;
        if fields.boolean("enabled")? == Some(false) {
            if self.components.shift_remove(name).is_none() && !self.is_switched_off(name) {
                let fix = Suggester::default().fix(name, self.names(), "remove it");
                return fault("is not in the catalog, so it cannot be switched off", &fix);
            }
            self.switched_off.insert(name.to_owned());
            return Ok(());
        }
        // Replacing it with a component that has no props is not what this means.
        if fields.get("enabled").is_some() && entry.value.entries().len() == 1 {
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
            drives_parameters: props.values().any(|prop| !prop.parameter_suffixes.is_empty()),
            builtin: Builtin::named(name),
            props,
        };
        self.switched_off.shift_remove(name);
        self.components.insert(name.to_owned(), component);
        Ok(())
    }
}
