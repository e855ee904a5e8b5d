//! The one tree that every caller hands to the rules, and the readers that fill it.
//!
//! A [`Document`] is a vector of tokens whose strings point into the input. Reading a page thus
//! costs one growing allocation, and a value is an index that can tell its own path and place.

mod build;
mod deserialize;
pub mod file;
mod found;
pub mod json;
mod path;
pub mod place;
mod repeats;
pub mod syntax;
mod view;
pub mod yaml;

use std::ops::Range;
use std::sync::OnceLock;

pub use build::Detached;
pub use path::{At, Path, Step};
use repeats::Repeats;
pub use view::{Id, Json, Value, sorted_entries};

pub type Set<T> = indexmap::IndexSet<T, foldhash::fast::RandomState>;
pub type Map<K, V> = indexmap::IndexMap<K, V, foldhash::fast::RandomState>;

/// Byte offsets into a text.
pub type Span = Range<usize>;

/// The deepest list or object that is read. An object's root is at level 0, so its `spec` is at 1.
pub const MAX_NESTING: usize = 100;

/// A container is followed by its contents, an object's as alternating keys and values.
#[derive(Debug, Clone, Copy)]
enum Token {
    Null,
    Boolean(bool),
    Integer(i64),
    Float(f64),
    /// A string that stands in the input as it is.
    Verbatim(Extent),
    /// A string that had escapes or folds, in `decoded`.
    Decoded(Extent),
    List {
        tokens: u32,
    },
    Object {
        tokens: u32,
    },
    TooDeep(Extent),
}

impl Token {
    /// Returns how many tokens this one takes, with all that it holds.
    fn length(self) -> u32 {
        match self {
            Token::List { tokens } | Token::Object { tokens } => tokens,
            _ => 1,
        }
    }
}

/// An extent is half the size of a [`Span`]. No reader takes a text whose offsets would not fit.
#[derive(Debug, Clone, Copy, Default)]
struct Extent(u32, u32);

impl Extent {
    fn of(span: &Span) -> Extent {
        Extent(span.start as u32, span.end as u32)
    }

    fn span(self) -> Span {
        self.0 as usize..self.1 as usize
    }
}

#[derive(Debug, Clone, Default)]
pub struct Document<'a> {
    text: &'a str,
    decoded: String,
    tokens: Vec<Token>,
    /// The spans say where each token stands in `text`. Only files and events keep them.
    spans: Option<Vec<Extent>>,
    /// Aliases and merge keys reach these spans, which are in order and apart. An edit there would show elsewhere too.
    shared: Vec<Span>,
    /// The keys that a mapping in a file holds twice, and the mappings themselves.
    repeats: Repeats,
    /// Some token is [`Token::TooDeep`].
    is_cut: bool,
    /// Each token's container and position in it are worked out at the first finding.
    parents: OnceLock<Vec<(u32, u32)>>,
}

impl Document<'_> {
    pub fn root(&self) -> Json<'_> {
        self.get(Id::ROOT)
    }
}
