//! What the cache keeps of one object.

use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use crate::bundle::{Class, Classes, Server};
use crate::heap;

/// The webhook and the observer each keep their own summary of a page.
pub trait CachedPage: Debug + Send + Sync + RefUnwindSafe {
    /// Returns the memory that the summary points to.
    fn bytes(&self) -> usize;
}

#[derive(Debug)]
pub enum Item<P> {
    Page(Arc<P>),
    Class(Arc<Class>),
    Server(Arc<Server>),
    Report(Arc<WrittenReport>),
}

/// A written report keeps just enough of one of our policy reports to tell whether it is up to date.
#[derive(Debug)]
pub struct WrittenReport {
    pub name: String,
    pub page: String,
    pub fingerprint: String,
    pub has_owner: bool,
}

// The derived implementation would ask that pages can be cloned.
impl<P> Clone for Item<P> {
    fn clone(&self) -> Self {
        match self {
            Item::Page(page) => Item::Page(page.clone()),
            Item::Class(class) => Item::Class(class.clone()),
            Item::Server(server) => Item::Server(server.clone()),
            Item::Report(report) => Item::Report(report.clone()),
        }
    }
}

impl<P: CachedPage> Item<P> {
    /// Returns the memory that the item takes under this name, with its share of the cache's tables.
    pub fn bytes(&self, name: &str) -> usize {
        /// An entry in a namespace's table takes no more than this, also where the table is half empty.
        const ENTRY_BYTES: usize = 144;
        let own = match self {
            Item::Page(page) => heap::shared::<P>() + page.bytes(),
            Item::Class(class) => {
                let page = heap::text(class.page.as_deref().unwrap_or_default());
                class.bytes() + Classes::bytes_for(class) + page + ENTRY_BYTES
            }
            Item::Server(server) => server.bytes(),
            Item::Report(report) => {
                let names = heap::text(&report.name) + heap::text(&report.page);
                heap::shared::<WrittenReport>() + 2 * names + heap::text(&report.fingerprint) + ENTRY_BYTES
            }
        };
        own + heap::text(name) + ENTRY_BYTES
    }
}
