//! The names under which Kubernetes knows our kinds and their objects.

pub const GROUP: &str = "agentprimitives.authzed.com";
pub const VERSION: &str = "v1alpha1";
pub const API_VERSION: &str = "agentprimitives.authzed.com/v1alpha1";
pub const PAGE_KIND: &str = "AgentUI";
pub const PAGE_PLURAL: &str = "agentuis";
pub const CLASS_KIND: &str = "AgentClass";
pub const SERVER_KIND: &str = "MCPServer";

pub const DEFAULT_NAMESPACE: &str = "default";

/// The longest name of an object.
pub const MAX_NAME: usize = 253;

/// The kinds on which a page depends.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum NeighbourKind {
    Class,
    Server,
}

impl NeighbourKind {
    pub fn named(kind: &str) -> Option<Self> {
        match kind {
            CLASS_KIND => Some(NeighbourKind::Class),
            SERVER_KIND => Some(NeighbourKind::Server),
            _ => None,
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            NeighbourKind::Class => CLASS_KIND,
            NeighbourKind::Server => SERVER_KIND,
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectName {
    /// The namespace is empty for an object in a file that names none.
    pub namespace: String,
    pub name: String,
}

impl ObjectName {
    /// Returns this name, in that namespace if it has none of its own.
    pub fn or_in(&self, namespace: &str) -> ObjectName {
        let namespace = if self.namespace.is_empty() { namespace } else { &self.namespace };
        ObjectName { namespace: namespace.to_owned(), name: self.name.clone() }
    }

    /// Returns the name of another object in the same namespace.
    pub fn beside(&self, name: &str) -> ObjectName {
        ObjectName { namespace: self.namespace.clone(), name: name.to_owned() }
    }
}
