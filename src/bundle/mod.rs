//! A page's bundle: the AgentClasses that refer to it, and the MCPServers that those name.
//!
//! A page can be faultless and still have a dead button, because its tools are defined there. This module reads
//! those objects and answers questions about them. The rules in `rules/bundle/` say what does not fit.

mod class;
mod classes;
mod fields;
mod input_schema;
mod names;
mod neighbours;
mod offers;
mod permissions;
mod recording;
mod server;
mod usage;

pub use class::Class;
pub use classes::{Classes, Grant};
pub use input_schema::{Argument, InputSchema};
pub use neighbours::{Lookup, Neighbours, NoNeighbours, StrayClass, name_of};
pub use offers::{Bundle, Doubt, Offer, Offers};
pub use permissions::{Permission, Permissions, ResourceId};
pub use recording::{RECORDING_VERSION, Recording};
pub use server::{Details, Server, Tool};
pub use usage::{Call, Usage};
