//! What a page needs to know of its AgentClasses.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::fields::{field, flag, list, name, text, texts};
use crate::value::Json;
use crate::value::syntax::tool_key;

/// Each field but the name is `None` where it is malformed.
#[derive(Debug, Clone, PartialEq)]
pub struct Class {
    pub name: String,
    /// The name of the page that it refers to, if it refers to one.
    pub page: Option<String>,
    pub granted: Option<BTreeSet<String>>,
    /// The names of its servers, by the prefix that it gives to their tools.
    pub servers: Option<BTreeMap<String, BTreeSet<String>>>,
    pub fills_hooks: Option<bool>,
}

impl Class {
    pub fn read(class_name: &str, spec: Json) -> Class {
        let granted = texts(spec, &["agentUI", "grantedTools"]);
        Class {
            name: class_name.to_owned(),
            page: name(spec, &["agentUI", "ref"]).map(str::to_owned),
            granted: granted.map(|tools| tools.into_iter().map(str::to_owned).collect()),
            servers: servers(spec),
            fills_hooks: fills_hooks(spec),
        }
    }

    /// Whether a class's manifest says for certain to which page it refers, if to any.
    pub fn has_known_page(object: Json) -> bool {
        text(object, &["spec", "agentUI", "ref"]).is_some() && text(object, &["metadata", "namespace"]).is_some()
    }

    pub fn grants(&self, tool: &str) -> Option<bool> {
        Some(self.granted.as_ref()?.contains(tool))
    }

    pub fn server_names(&self) -> impl Iterator<Item = &String> {
        self.servers.iter().flatten().flat_map(|(_, names)| names)
    }

    pub fn names_server(&self, server: &str) -> bool {
        self.servers.iter().flatten().any(|(_, names)| names.contains(server))
    }

    /// Adds all that another definition of this class allows, so that only a fault of both remains.
    pub fn widen(&mut self, other: &Class) {
        match (&mut self.granted, &other.granted) {
            (Some(ours), Some(theirs)) => ours.extend(theirs.iter().cloned()),
            _ => self.granted = None,
        }
        match (&mut self.servers, &other.servers) {
            (Some(ours), Some(theirs)) => {
                for (prefix, names) in theirs {
                    ours.entry(prefix.clone()).or_default().extend(names.iter().cloned());
                }
            }
            _ => self.servers = None,
        }
        if self.fills_hooks != other.fills_hooks {
            self.fills_hooks = None;
        }
    }
}

fn servers(spec: Json) -> Option<BTreeMap<String, BTreeSet<String>>> {
    let mut servers = BTreeMap::<_, BTreeSet<_>>::new();
    for entry in list(spec, &["mcpServers"])? {
        let (prefix, server) = (name(entry, &["name"])?, name(entry, &["ref"])?);
        servers.entry(tool_key(prefix).into_owned()).or_default().insert(server.to_owned());
    }
    Some(servers)
}

fn fills_hooks(spec: Json) -> Option<bool> {
    let capability = field(spec, &["capabilities", "update_view"])?;
    if !capability.is_present() {
        Some(false)
    } else if !capability.is_object() {
        // That includes null, which some ways of applying a file drop and others keep.
        None
    } else if capability.get("enabled").is_null() {
        Some(true)
    } else {
        flag(capability, &["enabled"])
    }
}

/// Whether any of a page's classes grants a tool.
#[derive(Clone, Copy, PartialEq)]
pub enum Grant {
    Given,
    Missing,
    /// None is known to grant it, but the grants of one are malformed.
    Unknown,
}

/// The classes that refer to one page. The counts spare each page a pass over all of them.
#[derive(Debug, Clone, Default)]
pub struct Classes {
    by_name: BTreeMap<String, Arc<Class>>,
    /// How many of them grant each tool.
    grants: HashMap<String, usize>,
    with_unknown_grants: usize,
    that_may_fill_hooks: usize,
}

impl Classes {
    pub fn insert(&mut self, class: Arc<Class>) {
        self.remove(&class.name);
        for tool in class.granted.iter().flatten() {
            *self.grants.entry(tool.clone()).or_default() += 1;
        }
        self.with_unknown_grants += usize::from(class.granted.is_none());
        self.that_may_fill_hooks += usize::from(class.fills_hooks != Some(false));
        self.by_name.insert(class.name.clone(), class);
    }

    pub fn remove(&mut self, name: &str) {
        let Some(class) = self.by_name.remove(name) else { return };
        for tool in class.granted.iter().flatten() {
            match self.grants.get_mut(tool) {
                Some(count) if *count > 1 => *count -= 1,
                _ => _ = self.grants.remove(tool),
            }
        }
        self.with_unknown_grants -= usize::from(class.granted.is_none());
        self.that_may_fill_hooks -= usize::from(class.fills_hooks != Some(false));
    }

    /// Returns them in the order of their names.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<Class>> + Clone {
        self.by_name.values()
    }

    pub fn count(&self) -> usize {
        self.by_name.len()
    }

    pub fn is_empty(&self) -> bool {
        self.by_name.is_empty()
    }

    pub fn grant(&self, tool: &str) -> Grant {
        if self.grants.contains_key(tool) {
            Grant::Given
        } else if self.with_unknown_grants > 0 {
            Grant::Unknown
        } else {
            Grant::Missing
        }
    }

    pub fn may_fill_hooks(&self) -> bool {
        self.that_may_fill_hooks > 0
    }
}
