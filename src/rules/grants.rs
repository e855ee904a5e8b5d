//! What AgentClasses grant to a page. The webhook, `check` and the observer all ask here.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::finding::{Code, Finding};
use crate::page::RequestedTool;
use crate::resource::MAX_NAME;
use crate::text::{LIST_LIMIT, listed, quoted_up_to};
use crate::value::{Json, Path};

/// The part of an AgentClass that matters here.
#[derive(Debug, Clone, PartialEq)]
pub struct Grant {
    page: String,
    tools: BTreeSet<String>,
}

impl Grant {
    /// Reads `spec.agentUI`. Whatever is malformed grants nothing.
    pub fn read(agent_ui: Json) -> Option<Grant> {
        let tools = agent_ui.get("grantedTools").items().filter_map(Json::as_str).map(str::to_owned);
        Some(Grant { page: agent_ui.get("ref").as_str()?.to_owned(), tools: tools.collect() })
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct ObjectName {
    pub namespace: String,
    pub name: String,
}

/// The grants of a set of classes, indexed by the page they refer to.
#[derive(Debug, Default)]
pub struct Classes {
    page_of_class: HashMap<ObjectName, ObjectName>,
    by_page: HashMap<ObjectName, Grants>,
}

/// What the classes of one page grant.
#[derive(Debug, Default)]
struct Grants {
    tools_by_class: BTreeMap<String, BTreeSet<String>>,
    /// How many of the classes grant each tool.
    counts: HashMap<String, usize>,
}

impl Classes {
    /// Replaces what `class` grants, and returns the pages it referred to and now refers to.
    pub fn set(&mut self, class: ObjectName, grant: Option<Grant>) -> Vec<ObjectName> {
        let mut affected = Vec::new();
        if let Some(page) = self.page_of_class.remove(&class) {
            if let Some(grants) = self.by_page.get_mut(&page) {
                for tool in grants.tools_by_class.remove(&class.name).unwrap_or_default() {
                    grants.counts.entry(tool).and_modify(|count| *count -= 1);
                }
                if grants.tools_by_class.is_empty() {
                    self.by_page.remove(&page);
                }
            }
            affected.push(page);
        }
        if let Some(Grant { page, tools }) = grant {
            let page = ObjectName { namespace: class.namespace.clone(), name: page };
            let grants = self.by_page.entry(page.clone()).or_default();
            for tool in &tools {
                *grants.counts.entry(tool.clone()).or_default() += 1;
            }
            grants.tools_by_class.insert(class.name.clone(), tools);
            self.page_of_class.insert(class, page.clone());
            affected.push(page);
        }
        affected
    }

    pub fn coverage<'a>(&'a self, page: &'a ObjectName, requested: &'a [RequestedTool]) -> Coverage<'a> {
        let grants = self.by_page.get(page);
        let is_granted = |name| grants.and_then(|grants| grants.counts.get(name)).is_some_and(|count| *count > 0);
        let (eligible, missing): (Vec<_>, _) = requested.iter().partition(|tool| is_granted(&tool.name));
        Coverage {
            page: &page.name,
            classes: grants.map(|grants| &grants.tools_by_class),
            eligible: eligible.iter().map(|tool| tool.name.as_str()).collect(),
            missing,
        }
    }
}

/// How far a page's tools are granted.
pub struct Coverage<'a> {
    page: &'a str,
    classes: Option<&'a BTreeMap<String, BTreeSet<String>>>,
    pub eligible: BTreeSet<&'a str>,
    pub missing: Vec<&'a RequestedTool>,
}

impl Coverage<'_> {
    /// The missing tools that the page uses. Each makes it invalid.
    pub fn blocking(&self) -> impl Iterator<Item = &str> {
        self.missing.iter().filter(|tool| tool.is_used).map(|tool| tool.name.as_str())
    }

    pub fn note(&self) -> Option<Finding> {
        let (verb, them) = match self.missing.len() {
            0 => return None,
            1 => ("is", "it"),
            _ => ("are", "them"),
        };
        let names = listed(self.missing.iter().map(|tool| tool.name.as_str()), "and");
        let mut problem = format!("{names} {verb} not granted");
        match self.blocking().count() {
            0 => {}
            all if all == self.missing.len() => {
                problem += &format!(", and the page uses {them}, so it stays invalid until granted");
            }
            _ => {
                let used = listed(self.blocking(), "and");
                problem += &format!(", and the page uses {used}, so it stays invalid until granted");
            }
        }
        let help = if let Some(classes) = self.classes {
            let classes = listed(classes.keys().map(String::as_str).take(LIST_LIMIT), "or");
            format!("add {them} to spec.agentUI.grantedTools of AgentClass {classes}")
        } else {
            let page = quoted_up_to(self.page, MAX_NAME);
            format!(
                "no AgentClass refers to this page yet: in one, set spec.agentUI.ref to {page} \
                 and add {them} to spec.agentUI.grantedTools"
            )
        };
        Some(Finding::new(Code::MissingGrant, Path::of_keys(&["spec", "tools"]), problem, help))
    }
}
