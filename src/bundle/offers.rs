//! Looks up what a page's classes offer under the name of a tool.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use super::{Class, Classes, InputSchema, Lookup, Neighbours, Recording, Server, Tool};
use crate::resource::ObjectName;
use crate::value::Map;
use crate::value::syntax::MAX_TOOL_NAME;

/// This many servers, or this many tools, may claim one name. With more, what it stands for counts as unknown.
const MAX_CANDIDATES: usize = 32;

/// Files may define one server several times.
type Definitions = Arc<[Arc<Server>]>;

/// The classes and servers of one page. Each is looked up once, so that a change meanwhile cannot give two answers.
pub struct Bundle<'a> {
    pub page: &'a ObjectName,
    pub neighbours: &'a dyn Neighbours,
    pub classes: Lookup<Arc<Classes>>,
    servers: RefCell<Map<String, Lookup<Definitions>>>,
    most_candidates: Cell<usize>,
}

/// The offers are what a class's servers have under one name.
pub enum Offers {
    /// There may be several, where prefixes overlap or a server is defined twice.
    Found(Vec<Offer>),
    /// No server has the tool. `server` is one whose prefix the name has.
    NotOffered {
        server: Option<Arc<Server>>,
    },
    /// The server of this name would have the tool, and does not exist.
    ServerAbsent(String),
    Unknown(Doubt),
}

/// Why it is not known what a name stands for.
pub enum Doubt {
    /// An entry of the class's `mcpServers` cannot be read.
    ServerList,
    /// The server of this name cannot be looked up.
    Server(String),
    /// The list of tools of the server of this name cannot be read whole.
    ToolList(String),
    TooManyCandidates,
}

/// A tool, as one definition of a server has it.
#[derive(Debug, Clone)]
pub struct Offer {
    pub server: Arc<Server>,
    /// Files may define a server several times. This counts the definitions from 0.
    pub definition: usize,
    pub tool: Arc<Tool>,
}

impl<'a> Bundle<'a> {
    pub fn of(page: &'a ObjectName, neighbours: &'a dyn Neighbours) -> Self {
        let classes = neighbours.classes_of(page);
        Bundle { page, neighbours, classes, servers: RefCell::default(), most_candidates: Cell::new(1) }
    }

    /// Returns each definition of a server in the page's namespace.
    pub fn server(&self, name: &str) -> Lookup<Definitions> {
        if let Some(known) = self.servers.borrow().get(name) {
            return known.clone();
        }
        let found = self.neighbours.server(&self.page.beside(name)).map(Arc::from);
        self.servers.borrow_mut().insert(name.to_owned(), found.clone());
        found
    }

    pub fn recording(&self, server: &str) -> Option<Arc<Recording>> {
        self.neighbours.recording(&self.page.beside(server))
    }

    /// Returns what a name stands for under the first of the page's classes that has it.
    pub fn first_offer(&self, name: &str) -> Option<Offer> {
        let Lookup::Found(classes) = &self.classes else { return None };
        classes.iter().take(MAX_CANDIDATES).find_map(|class| match self.offers(class, name) {
            Offers::Found(offers) => offers.into_iter().next(),
            _ => None,
        })
    }

    /// Returns the `inputSchema` that the real server gives for a tool.
    pub fn input_schema(&self, offer: &Offer) -> Option<Arc<InputSchema>> {
        Some(self.recording(&offer.server.name)?.tools.get(offer.tool.name())?.input.clone())
    }

    pub fn offers(&self, class: &Class, name: &str) -> Offers {
        // The platform cuts a long key, so the end of this one may be missing.
        let is_cut = name.len() == MAX_TOOL_NAME;
        let mut offers = Vec::new();
        let mut otherwise = Offers::NotOffered { server: None };
        let mut doubt = (!class.are_servers_complete).then_some(Doubt::ServerList);
        let entries =
            splits(name).flat_map(|(prefix, rest)| class.servers_with_prefix(prefix).map(move |entry| (entry, rest)));
        for (tried, (entry, rest)) in entries.enumerate() {
            self.most_candidates.update(|most| most.max(tried + 1));
            if tried == MAX_CANDIDATES {
                return Offers::Unknown(Doubt::TooManyCandidates);
            }
            let Some(server_name) = &entry.server else { return Offers::Unknown(Doubt::ServerList) };
            let definitions = match self.server(server_name) {
                Lookup::Found(definitions) => definitions,
                Lookup::Absent => {
                    otherwise = Offers::ServerAbsent(server_name.to_string());
                    continue;
                }
                Lookup::Unknown => {
                    doubt = Some(Doubt::Server(server_name.to_string()));
                    continue;
                }
            };
            for (definition, server) in definitions.iter().enumerate() {
                let count_before = offers.len();
                let tools = server.tools_from(rest).take_while(|tool| is_cut || *tool.key == *rest);
                for tool in tools.take(MAX_CANDIDATES + 1) {
                    offers.push(Offer { server: server.clone(), definition, tool: tool.clone() });
                }
                self.most_candidates.update(|most| most.max(offers.len()));
                if offers.len() > MAX_CANDIDATES {
                    return Offers::Unknown(Doubt::TooManyCandidates);
                }
                if offers.len() == count_before && !server.are_tools_complete {
                    return Offers::Unknown(Doubt::ToolList(server.name.clone()));
                }
            }
            if let Offers::NotOffered { server } = &mut otherwise {
                *server = definitions.first().cloned();
            }
        }
        if !offers.is_empty() {
            Offers::Found(offers)
        } else if let Some(doubt) = doubt {
            Offers::Unknown(doubt)
        } else {
            otherwise
        }
    }

    /// Returns the most servers or tools that have claimed one name so far. The work of a check grows with that.
    pub fn most_candidates(&self) -> usize {
        self.most_candidates.get()
    }
}

/// Returns each way to read a name as a prefix, `_` and the rest, from the shortest prefix to the longest.
fn splits(name: &str) -> impl Iterator<Item = (&str, &str)> {
    name.match_indices('_').filter_map(|(index, _)| Some((name.get(..index)?, name.get(index + 1..)?)))
}
