//! What the user says about the world around the files.

use crate::resource::DEFAULT_NAMESPACE;

#[derive(Debug, Clone)]
pub struct Surroundings {
    /// The namespace of objects that name none.
    pub namespace: String,
    /// The names of servers that are known to live outside the files.
    pub external_servers: Vec<String>,
    /// Whether a page with tools and without any class is told that its tools were not checked.
    pub expects_classes: bool,
}

impl Default for Surroundings {
    fn default() -> Self {
        Surroundings { namespace: DEFAULT_NAMESPACE.into(), external_servers: Vec::new(), expects_classes: false }
    }
}
