//! What AgentClasses grant to a page. The webhook, `check` and the observer all ask here.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::finding::{Code, Finding};
use crate::page::RequestedTool;
use crate::resource::MAX_NAME;
use crate::text::{listed, quoted_up_to};
use crate::value::{Json, Path, Set};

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
    tools_by_page_and_class: HashMap<ObjectName, BTreeMap<String, BTreeSet<String>>>,
}

impl Classes {
    /// Replaces what `class` grants, and returns the pages it referred to and now refers to.
    pub fn set(&mut self, class: ObjectName, grant: Option<Grant>) -> Vec<ObjectName> {
        let mut affected = Vec::new();
        if let Some(page) = self.page_of_class.remove(&class) {
            if let Some(classes) = self.tools_by_page_and_class.get_mut(&page) {
                classes.remove(&class.name);
                if classes.is_empty() {
                    self.tools_by_page_and_class.remove(&page);
                }
            }
            affected.push(page);
        }
        if let Some(Grant { page, tools }) = grant {
            let page = ObjectName { namespace: class.namespace.clone(), name: page };
            self.tools_by_page_and_class.entry(page.clone()).or_default().insert(class.name.clone(), tools);
            self.page_of_class.insert(class, page.clone());
            affected.push(page);
        }
        affected
    }

    pub fn coverage<'a>(&'a self, page: &'a ObjectName, requested: &'a [RequestedTool]) -> Coverage<'a> {
        let classes = self.tools_by_page_and_class.get(page).into_iter().flatten();
        let granted: Set<&str> = classes.clone().flat_map(|(_, tools)| tools).map(String::as_str).collect();
        let (eligible, missing): (Vec<_>, _) = requested.iter().partition(|tool| granted.contains(tool.name.as_str()));
        Coverage {
            page: &page.name,
            classes: classes.map(|(name, _)| name.as_str()).collect(),
            eligible: eligible.iter().map(|tool| tool.name.as_str()).collect(),
            missing,
        }
    }
}

/// How far a page's tools are granted.
pub struct Coverage<'a> {
    page: &'a str,
    classes: Vec<&'a str>,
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
        let help = if self.classes.is_empty() {
            let page = quoted_up_to(self.page, MAX_NAME);
            format!(
                "no AgentClass refers to this page yet: in one, set spec.agentUI.ref to {page} \
                 and add {them} to spec.agentUI.grantedTools"
            )
        } else {
            let classes = listed(self.classes.iter().copied(), "or");
            format!("add {them} to spec.agentUI.grantedTools of AgentClass {classes}")
        };
        Some(Finding::new(Code::MissingGrant, Path::of_keys(&["spec", "tools"]), problem, help))
    }
}
