//! What a page needs to know of one AgentClass.

use super::fields::{field, known_texts, list, name, text};
use super::names::NameSet;
use crate::heap;
use crate::value::syntax::{looks_unrendered, tool_key};
use crate::value::{Json, Value};

#[derive(Debug, Clone, PartialEq)]
pub struct Class {
    pub name: String,
    /// The name of the page that the class refers to, if it refers to one.
    pub page: Option<String>,
    /// The reference is malformed or is a placeholder, so it may be to any page.
    pub has_unknown_page: bool,
    pub granted: NameSet,
    /// Whether `granted` lists every grant. It does not where one is malformed or is a placeholder.
    pub are_grants_complete: bool,
    /// The entries of `mcpServers`, sorted by prefix.
    pub servers: Vec<ServerRef>,
    /// Whether `servers` lists every server. It does not where a prefix is malformed or is a placeholder.
    pub are_servers_complete: bool,
    /// Whether the agent may fill hooks. That is not known where `update_view` is null or a placeholder.
    pub fills_hooks: Option<bool>,
    /// Whether a call without a resource id is known to be denied.
    pub enforces_checks: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct ServerRef {
    /// The class puts this and `_` before the name of each of the server's tools.
    pub prefix: Box<str>,
    /// The server's name. It is `None` where `ref` is malformed or is a placeholder.
    pub server: Option<Box<str>>,
}

impl Class {
    pub fn read(class_name: &str, spec: Json) -> Class {
        let granted = known_texts(spec, &["agentUI", "grantedTools"]);
        let mut class = Class {
            name: class_name.to_owned(),
            page: name(spec, &["agentUI", "ref"]).map(str::to_owned),
            has_unknown_page: text(spec, &["agentUI", "ref"]).is_none(),
            granted: granted.texts.into_iter().collect(),
            are_grants_complete: granted.is_complete,
            servers: Vec::new(),
            are_servers_complete: list(spec, &["mcpServers"]).is_some(),
            fills_hooks: fills_hooks(spec),
            enforces_checks: matches!(text(spec, &["authz", "toolCalls", "mode"]), Some("" | "enforcing")),
        };
        for entry in spec.get("mcpServers").items() {
            match name(entry, &["name"]) {
                Some(prefix) => {
                    let server = name(entry, &["ref"]).map(Box::from);
                    class.servers.push(ServerRef { prefix: tool_key(prefix).into(), server });
                }
                None => class.are_servers_complete = false,
            }
        }
        class.sort_servers();
        class
    }

    /// Makes a class of which only the name is known.
    pub fn unknown(name: &str) -> Class {
        Class {
            name: name.to_owned(),
            page: None,
            has_unknown_page: true,
            granted: NameSet::default(),
            are_grants_complete: false,
            servers: Vec::new(),
            are_servers_complete: false,
            fills_hooks: None,
            enforces_checks: false,
        }
    }

    /// Says whether the class grants a tool, or returns `None` where that is not known.
    pub fn grants(&self, tool: &str) -> Option<bool> {
        if self.granted.contains(tool) { Some(true) } else { self.are_grants_complete.then_some(false) }
    }

    pub fn server_names(&self) -> impl Iterator<Item = &str> {
        self.servers.iter().filter_map(|entry| entry.server.as_deref())
    }

    pub fn servers_with_prefix<'c>(&'c self, prefix: &'c str) -> impl Iterator<Item = &'c ServerRef> {
        let first = self.servers.partition_point(|entry| *entry.prefix < *prefix);
        self.servers.iter().skip(first).take_while(move |entry| *entry.prefix == *prefix)
    }

    /// Adds all that another definition of this class allows, so that only a fault of both remains.
    pub fn widen(&mut self, other: &Class) {
        self.granted = self.granted.iter().chain(other.granted.iter()).collect();
        self.are_grants_complete &= other.are_grants_complete;
        self.servers.extend(other.servers.iter().cloned());
        self.sort_servers();
        self.are_servers_complete &= other.are_servers_complete;
        self.enforces_checks &= other.enforces_checks;
        if self.fills_hooks != other.fills_hooks {
            self.fills_hooks = None;
        }
    }

    /// Returns the memory that the class takes.
    pub fn bytes(&self) -> usize {
        let page = heap::text(self.page.as_deref().unwrap_or_default());
        let prefixes: usize = self.servers.iter().map(|entry| heap::text(&entry.prefix)).sum();
        let names: usize = self.server_names().map(heap::text).sum();
        let servers = heap::list(&self.servers) + prefixes + names;
        heap::shared::<Class>() + heap::text(&self.name) + page + self.granted.bytes() + servers
    }

    fn sort_servers(&mut self) {
        self.servers.sort();
        self.servers.dedup();
        self.servers.shrink_to_fit();
    }
}

fn fills_hooks(spec: Json) -> Option<bool> {
    let capability = field(spec, &["capabilities", "update_view"])?;
    if capability.is_present() && capability.is_null() {
        // Some ways of applying a file drop a null, and others keep it.
        return None;
    }
    let switch = if capability.is_object() { capability.get("enabled") } else { capability };
    if switch.as_str().is_some_and(looks_unrendered) {
        return None;
    }
    // The platform takes anything else for off, even a bare `true`.
    Some(capability.is_object() && matches!(switch.value(), Value::Null | Value::Boolean(true)))
}
