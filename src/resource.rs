//! The names under which Kubernetes knows our two kinds.

pub const GROUP: &str = "agentprimitives.authzed.com";
pub const VERSION: &str = "v1alpha1";
pub const API_VERSION: &str = "agentprimitives.authzed.com/v1alpha1";
pub const PAGE_KIND: &str = "AgentUI";
pub const PAGE_PLURAL: &str = "agentuis";
pub const CLASS_KIND: &str = "AgentClass";

/// The longest name of an object.
pub const MAX_NAME: usize = 253;
