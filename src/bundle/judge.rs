//! Holds a page against each of its classes in turn, since a viewer has exactly one of them.

use std::sync::Arc;

use super::fault::Offer;
use super::usage::Call;
use super::{Class, Classes, Fault, Grant, Lookup, Neighbours, Problem, Server, Usage};
use crate::resource::ObjectName;
use crate::value::Map;
use crate::value::syntax::MAX_TOOL_NAME;

/// A page is held against this many of its classes at most, and a very large page against fewer.
/// Grants are counted from all of them.
const MAX_CLASSES: usize = 100;
const MAX_BYTES_TIMES_CLASSES: usize = 4 << 20;

/// This many servers or tools may claim one name before nothing is said about it.
const MAX_CANDIDATES: usize = 32;

pub fn faults(usage: &Usage, page: &ObjectName, neighbours: &dyn Neighbours) -> Vec<Fault> {
    match neighbours.classes_of(page) {
        Lookup::Found(classes) => Judge::new(page, neighbours).page(usage, &classes),
        Lookup::Absent => Judge::new(page, neighbours).page(usage, &Classes::default()),
        Lookup::Unknown => Vec::new(),
    }
}

/// What a class's servers have under one name.
pub(super) enum Offers {
    /// There may be several, where prefixes overlap or a server is defined twice. Only a fault of all is certain.
    Found(Vec<Offer>),
    NotOffered {
        server: Option<Arc<Server>>,
    },
    ServerAbsent(String),
    Unknown,
}

pub(super) struct Judge<'a> {
    page: &'a ObjectName,
    neighbours: &'a dyn Neighbours,
    /// Each server is looked up once, so that a change in the middle cannot give two answers.
    servers: Map<String, Lookup<Vec<Arc<Server>>>>,
}

impl<'a> Judge<'a> {
    pub fn new(page: &'a ObjectName, neighbours: &'a dyn Neighbours) -> Self {
        Judge { page, neighbours, servers: Map::default() }
    }

    pub fn page(&mut self, usage: &Usage, classes: &Classes) -> Vec<Fault> {
        let mut faults = Vec::new();
        for tool in usage.tools.iter().filter(|tool| classes.grant(&tool.name) == Grant::Missing) {
            faults.push(Fault { problem: Problem::NotGranted, tool: tool.name.clone(), class: None });
        }
        let limit = (MAX_BYTES_TIMES_CLASSES / usage.bytes().max(1)).clamp(1, MAX_CLASSES);
        for class in classes.iter().take(limit) {
            let mut add =
                |tool: &str, problem| faults.push(Fault { problem, tool: tool.into(), class: Some(class.clone()) });
            self.under_class(usage, classes, class, &mut add);
            if usage.has_hook && !classes.may_fill_hooks() {
                add("", Problem::HooksNeverFilled);
            }
        }
        faults
    }

    fn under_class(&mut self, usage: &Usage, classes: &Classes, class: &Class, add: &mut dyn FnMut(&str, Problem)) {
        let mut offered = Map::default();
        for tool in &usage.tools {
            let name = tool.name.as_str();
            match (class.grants(name), classes.grant(name)) {
                (Some(true), _) | (Some(false), Grant::Missing) => {}
                (Some(false), Grant::Given) if tool.is_used => {
                    add(name, Problem::ClassLacksGrant);
                    continue;
                }
                // A class leaves out an unused tool on purpose.
                _ => continue,
            }
            match self.offers(class, name) {
                Offers::Found(offers) => {
                    problems_of_tool(&offers, &mut |problem| add(name, problem));
                    offered.insert(name, offers);
                }
                Offers::NotOffered { server } => add(name, Problem::NotOffered { server }),
                Offers::ServerAbsent(server) => add(name, Problem::ServerUnknown { server }),
                Offers::Unknown => {}
            }
        }
        for (index, call) in usage.calls.iter().enumerate() {
            if let Some(offers) = offered.get(call.tool.as_str()) {
                problems_of_call(index, call, offers, &mut |problem| add(&call.tool, problem));
            }
        }
    }

    pub fn server(&mut self, name: &str) -> &Lookup<Vec<Arc<Server>>> {
        if !self.servers.contains_key(name) {
            self.servers.insert(name.to_owned(), self.neighbours.server(&self.page.beside(name)));
        }
        self.servers.get(name).unwrap_or(&Lookup::Unknown)
    }

    pub fn offers(&mut self, class: &Class, name: &str) -> Offers {
        let Some(by_prefix) = &class.servers else { return Offers::Unknown };
        // The platform cuts a long key, so the end of this one may be missing.
        let is_cut = name.len() == MAX_TOOL_NAME;
        let (mut offers, mut nearest, mut absent, mut is_unsure) = (Vec::new(), None, None, false);
        for (prefix, rest) in splits(name) {
            let Some(server_names) = by_prefix.get(prefix) else { continue };
            if server_names.len() > MAX_CANDIDATES {
                return Offers::Unknown;
            }
            for server_name in server_names {
                let definitions = match self.server(server_name) {
                    Lookup::Found(definitions) => definitions.as_slice(),
                    Lookup::Absent => {
                        absent = Some(server_name.clone());
                        continue;
                    }
                    Lookup::Unknown => {
                        is_unsure = true;
                        continue;
                    }
                };
                for (definition, server) in definitions.iter().enumerate() {
                    let before = offers.len();
                    let tools = server.tools_from(rest).take_while(|tool| is_cut || tool.key == rest);
                    for tool in tools.take(MAX_CANDIDATES + 1) {
                        offers.push(Offer { server: server.clone(), definition, tool: tool.clone() });
                    }
                    if offers.len() > MAX_CANDIDATES || (offers.len() == before && !server.has_all_tools) {
                        return Offers::Unknown;
                    }
                }
                nearest = definitions.first().cloned();
            }
        }
        if !offers.is_empty() {
            Offers::Found(offers)
        } else if is_unsure {
            Offers::Unknown
        } else if let Some(server) = absent {
            Offers::ServerAbsent(server)
        } else {
            Offers::NotOffered { server: nearest }
        }
    }
}

/// Returns each way to read a name as a prefix, `_` and the rest, from the shortest prefix to the longest.
fn splits(name: &str) -> impl Iterator<Item = (&str, &str)> {
    name.match_indices('_').filter_map(|(index, _)| Some((name.get(..index)?, name.get(index + 1..)?)))
}

/// Returns the first offer, if all of them have a fault.
fn all(offers: &[Offer], has_fault: impl Fn(&Offer) -> bool) -> Option<Offer> {
    if offers.iter().all(has_fault) { offers.first().cloned() } else { None }
}

fn problems_of_tool(offers: &[Offer], add: &mut dyn FnMut(Problem)) {
    if let Some(offer) = all(offers, |offer| offer.server.has_app_tools == Some(false)) {
        add(Problem::AppToolsDisabled(offer));
    }
    if let Some(offer) = all(offers, |offer| offer.tool.is_app_only == Some(false)) {
        add(Problem::NotAppOnly(offer));
    }
    if let Some(offer) = all(offers, |offer| offer.tool.is_always_denied == Some(true)) {
        add(Problem::AlwaysDenied(offer));
    }
}

fn problems_of_call(index: usize, call: &Call, offers: &[Offer], add: &mut dyn FnMut(Problem)) {
    if call.is_binding
        && let Some(offer) = all(offers, |offer| offer.tool.is_surely_not_read_only())
    {
        add(Problem::NotReadOnly { offer, call: index });
    }
    for (argument, name) in call.arguments.iter().enumerate() {
        if let Some(offer) = all(offers, |offer| offer.tool.refuses(name)) {
            add(Problem::ArgumentNotAllowed { offer, call: index, argument });
        }
    }
}
