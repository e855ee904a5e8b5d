//! The ways in which a page may not fit its bundle.

use std::sync::Arc;

use super::server::Tool;
use super::{Class, Server};
use crate::finding::Code;
use crate::value::{Map, Set};

/// One problem of one tool under one class.
#[derive(Debug, Clone)]
pub struct Fault {
    pub problem: Problem,
    /// It is empty for a problem with the hooks.
    pub tool: String,
    /// It is `None` for a tool that no class grants.
    pub class: Option<Arc<Class>>,
}

/// `call` and `argument` are positions in a [`Usage`](super::Usage).
#[derive(Debug, Clone)]
pub enum Problem {
    NotGranted,
    ClassLacksGrant,
    /// `server` is one whose prefix the name has.
    NotOffered {
        server: Option<Arc<Server>>,
    },
    ServerUnknown {
        server: String,
    },
    AppToolsDisabled(Offer),
    NotAppOnly(Offer),
    AlwaysDenied(Offer),
    NotReadOnly {
        offer: Offer,
        call: usize,
    },
    ArgumentNotAllowed {
        offer: Offer,
        call: usize,
        argument: usize,
    },
    HooksNeverFilled,
}

/// A tool, as one definition of a server has it.
#[derive(Debug, Clone)]
pub struct Offer {
    pub server: Arc<Server>,
    pub definition: usize,
    pub tool: Arc<Tool>,
}

impl Problem {
    pub fn code(&self) -> Code {
        match self {
            Problem::NotGranted => Code::MissingGrant,
            Problem::ClassLacksGrant => Code::ClassLacksGrant,
            Problem::NotOffered { .. } => Code::ToolNotOffered,
            Problem::ServerUnknown { .. } => Code::ServerUnknown,
            Problem::AppToolsDisabled(_) => Code::AppToolsDisabled,
            Problem::NotAppOnly(_) => Code::ToolNotAppOnly,
            Problem::AlwaysDenied(_) => Code::ToolAlwaysDenied,
            Problem::NotReadOnly { .. } => Code::BindingNotReadOnly,
            Problem::ArgumentNotAllowed { .. } => Code::ArgumentNotAllowed,
            Problem::HooksNeverFilled => Code::HooksNeverFilled,
        }
    }

    /// Returns the one call that it is about, if it is not about the tool as a whole.
    pub fn call(&self) -> Option<usize> {
        match self {
            Problem::NotReadOnly { call, .. } | Problem::ArgumentNotAllowed { call, .. } => Some(*call),
            _ => None,
        }
    }

    pub fn argument(&self) -> Option<usize> {
        match self {
            Problem::ArgumentNotAllowed { argument, .. } => Some(*argument),
            _ => None,
        }
    }
}

/// The faults that one edit mends, or that one finding reports.
#[derive(Debug)]
pub struct FaultGroup {
    pub first: Fault,
    pub tools: Set<String>,
    pub classes: Set<String>,
    /// For a tool that is not offered: the offered name that is likely meant.
    pub meant: Option<String>,
}

pub fn grouped(faults: Vec<Fault>) -> Vec<FaultGroup> {
    let mut groups = Map::default();
    for fault in faults {
        let (tool, server) = match &fault.problem {
            Problem::NotGranted | Problem::HooksNeverFilled => ("", ""),
            Problem::ServerUnknown { server } => ("", server.as_str()),
            Problem::AppToolsDisabled(offer) => ("", offer.server.name.as_str()),
            Problem::NotAppOnly(offer) | Problem::AlwaysDenied(offer) => (&*fault.tool, offer.server.name.as_str()),
            _ => (&*fault.tool, ""),
        };
        let problem = &fault.problem;
        let key = (problem.code(), tool.to_owned(), server.to_owned(), problem.call(), problem.argument());
        let group = groups.entry(key).or_insert_with(|| FaultGroup {
            first: fault.clone(),
            tools: Set::default(),
            classes: Set::default(),
            meant: None,
        });
        group.classes.extend(fault.class.map(|class| class.name.clone()));
        group.tools.insert(fault.tool);
    }
    groups.into_values().collect()
}
