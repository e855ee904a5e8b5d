//! The objects of a file, and which of them are ours.

use memchr::memmem;

use crate::resource::{API_VERSION, CLASS_KIND, GROUP, NeighbourKind, PAGE_KIND, SERVER_KIND};
use crate::value::file::{self, Found, ReadError};
use crate::value::{Document, Json, Span};

pub struct FileObject<'a> {
    pub document: Document<'a>,
    pub role: Role,
    /// The object has neither `kind` nor `apiVersion`, and takes both from its list.
    pub is_typed_by_list: bool,
    /// How many lists it is an item of.
    pub depth: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    /// An AgentUI, or a near miss that would otherwise be skipped in silence.
    Page,
    /// A class or server, or a near miss of one.
    Neighbour(NeighbourKind),
    /// A document with a `sops` block. Its values are ciphertext, and any edit would break its checksum.
    Encrypted,
    Other,
}

impl Role {
    /// Returns the kind of a page, class or server.
    pub fn kind(self) -> Option<&'static str> {
        match self {
            Role::Page => Some(PAGE_KIND),
            Role::Neighbour(kind) => Some(kind.as_str()),
            Role::Encrypted | Role::Other => None,
        }
    }
}

/// A file's text can have two sorts of error.
pub struct ReadErrors {
    /// Each syntax error has lost the rest of its document.
    pub syntax_errors: Vec<ReadError>,
    /// kubectl refuses these places, although their meaning is clear.
    pub unportable: Vec<ReadError>,
}

/// Whether a text names our group or one of our kinds. One that does not, and does not parse, is someone else's.
pub fn mentions_us(text: &str) -> bool {
    [GROUP, PAGE_KIND, CLASS_KIND].iter().any(|word| text.contains(word))
}

/// Whether a text may hold a class or a server. Other products have a kind named MCPServer too.
pub fn mentions_neighbours(text: &str) -> bool {
    text.contains(GROUP) && (text.contains(CLASS_KIND) || text.contains(SERVER_KIND))
}

/// Calls `each` for every object, and returns what kubectl could not read. It fails on a syntax error.
pub fn read<'a>(text: &'a str, each: &mut dyn FnMut(FileObject<'a>)) -> Result<Vec<ReadError>, ReadError> {
    let ReadErrors { syntax_errors, unportable } = read_past_errors(text, each);
    syntax_errors.into_iter().next().map_or(Ok(unportable), Err)
}

/// Calls `each` for every object of each document that can be read.
///
/// Nothing is unportable in a file without a page, which may never be meant for kubectl. Only a fault in a page keeps
/// its repair, since other documents must keep every byte.
pub fn read_past_errors<'a>(text: &'a str, each: &mut dyn FnMut(FileObject<'a>)) -> ReadErrors {
    let mut pages = Vec::new();
    let ReadErrors { syntax_errors, mut unportable } = read_with_all_faults(text, &mut |object| {
        if object.role == Role::Page {
            pages.push((object.document.root().span().unwrap_or_default(), object.depth));
        }
        each(object);
    });
    if pages.is_empty() || unportable.is_empty() || !syntax_errors.is_empty() {
        return ReadErrors { syntax_errors, unportable: Vec::new() };
    }
    let owned = text_of_pages(text, pages);
    for fault in &mut unportable {
        let page = owned.get(owned.partition_point(|page| page.end < fault.span.end));
        if page.is_none_or(|page| page.start > fault.span.start) {
            fault.repair = None;
        }
    }
    ReadErrors { syntax_errors, unportable }
}

/// Widens the span of each page that is a document of its own to the separators around it.
fn text_of_pages(text: &str, pages: Vec<(Span, usize)>) -> Vec<Span> {
    let mut separators: Vec<_> =
        ["\n---", "\n..."].iter().flat_map(|mark| memmem::find_iter(text.as_bytes(), mark)).collect();
    separators.sort();
    let widen = |(span, depth): (Span, usize)| {
        if depth > 0 {
            return span;
        }
        let (before, after) = separators.split_at(separators.partition_point(|offset| *offset < span.start));
        before.last().map_or(0, |offset| *offset)..after.first().map_or(text.len(), |offset| *offset)
    };
    pages.into_iter().map(widen).collect()
}

/// Calls `each` for every object, and returns what kubectl could not read, whatever the objects are.
pub fn read_with_all_faults<'a>(text: &'a str, each: &mut dyn FnMut(FileObject<'a>)) -> ReadErrors {
    let mut unportable = Vec::new();
    // The API sorts keys, so a list's kind comes after the items that need it. So does its `sops` block.
    let may_be_encrypted =
        ["sops:", "\"sops\""].iter().any(|key| memmem::find(text.as_bytes(), key.as_bytes()).is_some());
    let mut waiting: Vec<FileObject> = Vec::new();
    let syntax_errors = file::read_past_errors(text, &mut |found| match found {
        Found::Unportable(fault) => unportable.push(fault),
        Found::Object { document, depth } => {
            let root = document.root();
            let role = role(root, None);
            let is_untyped = is_untyped(root);
            for item in waiting.iter_mut().rev().take_while(|item| item.depth > depth) {
                if role == Role::Encrypted {
                    item.role = Role::Other;
                } else if item.depth == depth + 1 {
                    item.take_type_from(root);
                }
            }
            let must_wait = depth > 0 && (is_untyped || may_be_encrypted || !waiting.is_empty());
            waiting.push(FileObject { document, role, is_typed_by_list: false, depth });
            if !must_wait {
                for object in waiting.drain(..) {
                    each(object);
                }
            }
        }
    });
    ReadErrors { syntax_errors, unportable }
}

pub fn read_all(text: &str) -> Result<(Vec<FileObject<'_>>, Vec<ReadError>), ReadError> {
    let mut objects = Vec::new();
    read(text, &mut |object| objects.push(object)).map(|unportable| (objects, unportable))
}

impl FileObject<'_> {
    fn take_type_from(&mut self, list: Json) {
        let root = self.document.root();
        if is_untyped(root) && item_kind(list).is_some() {
            self.role = role(root, item_kind(list));
            self.is_typed_by_list = true;
        }
    }
}

fn is_untyped(object: Json) -> bool {
    object.is_object() && object.fields(["apiVersion", "kind"]).iter().all(|field| field.str_or_empty() == Some(""))
}

/// `AgentUI` for an `AgentUIList` of ours.
fn item_kind(list: Json<'_>) -> Option<&str> {
    list.get("kind").as_str()?.strip_suffix("List").filter(|kind| !kind.is_empty() && may_be_ours(list))
}

fn role(object: Json, list_kind: Option<&str>) -> Role {
    let [api_version, kind] = object.fields(["apiVersion", "kind"]).map(Json::as_str);
    match list_kind {
        _ if object.get("sops").is_object() => Role::Encrypted,
        Some(PAGE_KIND) => Role::Page,
        Some(kind) if let Some(kind) = NeighbourKind::named(kind) => Role::Neighbour(kind),
        _ if api_version == Some(API_VERSION)
            && let Some(kind) = kind.and_then(NeighbourKind::named) =>
        {
            Role::Neighbour(kind)
        }
        _ if kind.is_none() && object.get("items").is_list() => Role::Other,
        _ if is_meant_as_page(object) || object.items().any(is_meant_as_page) => Role::Page,
        _ => near_miss_of_neighbour(object).map_or(Role::Other, Role::Neighbour),
    }
}

/// Other products have a kind named MCPServer too, so only an object in our group, or nearly so, counts.
fn near_miss_of_neighbour(object: Json) -> Option<NeighbourKind> {
    let written = object.get("kind").as_str()?;
    let has_group = object.get("apiVersion").as_str().is_some_and(|version| version.contains('.'));
    let kind =
        [NeighbourKind::Class, NeighbourKind::Server].into_iter().find(|kind| is_near(written, kind.as_str()))?;
    (may_be_ours(object) && (has_group || kind == NeighbourKind::Class)).then_some(kind)
}

/// Whether a kind is at most one edit from ours. The platform has kinds with similar names.
fn is_near(written: &str, kind: &str) -> bool {
    let plain = || written.to_lowercase().replace(['-', '_', ' '], "");
    written.len() <= 2 * kind.len() && strsim::osa_distance(&plain(), &kind.to_lowercase()) <= 1
}

fn is_meant_as_page(object: Json) -> bool {
    match object.get("kind").as_str() {
        Some(kind) => (kind.eq_ignore_ascii_case("aui") || is_near(kind, PAGE_KIND)) && may_be_ours(object),
        None => object.get("apiVersion").as_str().is_some_and(|version| version.starts_with(GROUP)),
    }
}

/// Returns false where `apiVersion` names a group that is no misspelling of ours.
fn may_be_ours(object: Json) -> bool {
    let Some((group, _)) = object.get("apiVersion").as_str().and_then(|version| version.split_once('/')) else {
        return true;
    };
    let group = group.to_lowercase();
    let product = GROUP.split('.').next().unwrap_or_default();
    group.starts_with(product)
        || GROUP.ends_with(&group)
        || (group.len() <= 2 * GROUP.len() && strsim::osa_distance(&group, GROUP) <= 4)
}
