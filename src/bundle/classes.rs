//! The classes that refer to one page, with counts that spare each review a pass over all of them.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::Class;
use crate::heap;

/// Whether any of a page's classes grants a tool.
#[derive(Clone, Copy, PartialEq)]
pub enum Grant {
    Given,
    Missing,
    /// No class is known to grant the tool, but one has grants that cannot be read.
    Unknown,
}

#[derive(Debug, Clone, Default)]
pub struct Classes {
    by_name: BTreeMap<String, Arc<Class>>,
    /// How many of the classes grant each tool.
    grants: HashMap<Box<str>, usize>,
    with_unknown_grants: usize,
    that_may_fill_hooks: usize,
}

impl Classes {
    pub fn insert(&mut self, class: Arc<Class>) {
        self.remove(&class.name);
        for tool in class.granted.iter() {
            *self.grants.entry(tool.into()).or_default() += 1;
        }
        if !class.are_grants_complete {
            self.with_unknown_grants += 1;
        }
        if class.fills_hooks != Some(false) {
            self.that_may_fill_hooks += 1;
        }
        self.by_name.insert(class.name.clone(), class);
    }

    pub fn remove(&mut self, name: &str) {
        let Some(class) = self.by_name.remove(name) else { return };
        for tool in class.granted.iter() {
            match self.grants.get_mut(tool) {
                Some(count) if *count > 1 => *count -= 1,
                _ => _ = self.grants.remove(tool),
            }
        }
        // A table keeps its size when it is emptied, and the cache's budget would not know of that memory.
        self.grants.shrink_to(2 * self.grants.len());
        if !class.are_grants_complete {
            self.with_unknown_grants -= 1;
        }
        if class.fills_hooks != Some(false) {
            self.that_may_fill_hooks -= 1;
        }
    }

    /// Returns the most memory that listing this class can add.
    pub fn bytes_for(class: &Class) -> usize {
        // A B-tree's node has room for 11 entries, and most pages have a single class.
        let own = heap::shared::<Classes>() + heap::block(11 * size_of::<(String, Arc<Class>)>());
        let grants: usize = class.granted.iter().map(|tool| heap::text(tool) + heap::entry::<Box<str>, usize>()).sum();
        own + heap::text(&class.name) + grants
    }

    /// Returns the classes in the order of their names.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<Class>> + Clone {
        self.by_name.values()
    }

    pub fn count(&self) -> usize {
        self.by_name.len()
    }

    /// Returns how many entries a copy of this list would have.
    pub fn size(&self) -> usize {
        self.by_name.len() + self.grants.len()
    }

    pub fn is_empty(&self) -> bool {
        self.by_name.is_empty()
    }

    pub fn grant(&self, tool: &str) -> Grant {
        if self.grants.contains_key(tool) {
            Grant::Given
        } else if self.with_unknown_grants > 0 {
            Grant::Unknown
        } else {
            Grant::Missing
        }
    }

    pub fn may_fill_hooks(&self) -> bool {
        self.that_may_fill_hooks > 0
    }
}
