//! Reads a catalog file. Every fault has a place and a fix.

mod extend;
mod props;

use props::{Level, read_props};

use super::{Catalog, Component, Kind, Prop, STACK, STRUCTURAL_PREFIX};
use crate::finding::suggest::question;
use crate::settings::{Fields, fault, has_no_repeated_key, is_of_version, mapping};
use crate::text::{one_line, quoted};
use crate::value::file::{ReadError, read_all};
use crate::value::{Json, Value};

pub const FORMAT_VERSION: i64 = 1;
const MAX_NAME: usize = 64;
const MAX_SUCCESSOR: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum Author {
    Us,
    User,
}

impl Catalog {
    pub(super) fn load(&mut self, text: &str, author: Author) -> Result<(), ReadError> {
        let documents = read_all(text)?;
        if documents.is_empty() {
            return Err(ReadError::new(&(0..0), "the catalog is empty", "start it with \"components:\""));
        }
        for document in &documents {
            let root = document.root();
            is_of_version(root, "catalog", FORMAT_VERSION)?;
            let file = Fields::of(root, "a catalog", &["version", "components"])?;
            let missing = || fault(root, "the catalog has no components", "add \"components:\"");
            let entries = mapping(file.get("components").ok_or_else(missing)?, "components")?;
            // A name beats a group wherever it stands, since Helm sorts the keys.
            let (groups, components): (Vec<_>, Vec<_>) = entries.partition(|(name, _)| name.ends_with('*'));
            groups.into_iter().try_for_each(|(name, entry)| self.switch_off_group(name, entry))?;
            components.into_iter().try_for_each(|(name, entry)| self.load_component(name, entry, author))?;
            has_no_repeated_key(document)?;
        }
        Ok(())
    }

    fn switch_off_group(&mut self, name: &str, entry: Json) -> Result<(), ReadError> {
        let fault = |problem: &str, help: &str| Err(fault(entry.key(), format!("{} {problem}", quoted(name)), help));
        if entry.entries().count() != 1 || entry.get("enabled").value() != Value::Boolean(false) {
            return fault("stands for a group, which can only be switched off", "write {enabled: false}");
        }
        let start = name.strip_suffix('*').unwrap_or(name);
        let members = self.components.iter_mut().filter(|(name, _)| name.starts_with(start) && !is_fixed(name));
        match members.map(|(_, component)| component.is_enabled = false).count() {
            0 => {
                fault("matches no component that can be switched off", "write the start of some names, as in \"ap:*\"")
            }
            _ => Ok(()),
        }
    }

    fn load_component(&mut self, name: &str, entry: Json, author: Author) -> Result<(), ReadError> {
        let fault = |problem: &str, help: &str| Err(fault(entry.key(), format!("{} {problem}", quoted(name)), help));
        let is_plain = |character: char| character.is_ascii_alphanumeric() || "_-.:/".contains(character);
        if name.is_empty() || name.len() > MAX_NAME || !name.chars().all(is_plain) {
            return fault(
                "is not a component name",
                "use 1 to 64 letters, digits, \"_\", \"-\", \".\", \":\" and \"/\"",
            );
        }
        // An entry that says only this is not meant to replace a component with one that has no props.
        let only_deprecates = entry.keys().eq(["deprecated"]) && self.components.contains_key(name);
        if only_deprecates || Fields(entry).flag("extend")? {
            let Some(component) = self.components.get_mut(name) else {
                let help = question(name, self.names()).unwrap_or("remove extend to add it".into());
                return fault("is not in the catalog, so it cannot be extended", &help);
            };
            return component.extend(entry);
        }
        if author == Author::User && is_fixed(name) {
            return fault(
                "cannot be added or changed",
                "leave ap:stack and oap:* alone, since slots and hooks are built from them",
            );
        }

        let fields = Fields::of(
            entry,
            "a component",
            &["description", "container", "props", "enabled", "extend", "deprecated"],
        )?;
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
            let Some(component) = self.components.get_mut(name) else {
                let help = question(name, self.components.keys().map(String::as_str)).unwrap_or("give it props".into());
                return fault("has no definition to enable", &help);
            };
            component.is_enabled = true;
            return Ok(());
        }
        let props =
            fields.get("props").map(|props| read_props(props, Level::Component)).transpose()?.unwrap_or_default();
        let component = Component {
            name: name.to_owned(),
            description: fields.description()?,
            is_container: fields.flag("container")?,
            kind: Kind::named(name),
            is_stock: author == Author::Us,
            is_enabled: true,
            successor: read_successor(fields)?,
            has_references: props.values().any(Prop::has_references),
            props,
        };
        self.components.insert(name.to_owned(), component);
        Ok(())
    }
}

fn read_successor(fields: Fields) -> Result<Option<String>, ReadError> {
    let text = fields.read("deprecated", "the name of its successor, or a few words on what to do", |value| {
        value.as_str().filter(|text| !text.trim().is_empty())
    })?;
    Ok(text.map(|text| one_line(text, MAX_SUCCESSOR)))
}

/// Slots and hooks are built from these.
fn is_fixed(name: &str) -> bool {
    name.starts_with(STRUCTURAL_PREFIX) || name == STACK
}
