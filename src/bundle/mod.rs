//! A page's bundle: the AgentClasses that refer to it, and the MCPServers that those name.
//!
//! A page can be faultless and still have a dead button, because its tools are defined there. This module reads
//! those objects and finds what does not fit. It says nothing certain of one that is unknown or malformed.

mod class;
mod fault;
mod fields;
pub mod impact;
mod judge;
mod neighbours;
mod review;
mod server;
mod usage;
mod wording;

pub use class::{Class, Classes, Grant};
pub use fault::{Fault, FaultGroup, Problem};
pub use judge::faults;
pub use neighbours::{Lookup, Neighbours, NoNeighbours, StrayClass, name_of};
pub use review::{ToolInfo, review, working_tools};
pub use server::{Intents, Server};
pub use usage::Usage;
