//! The objects of a file, and which of them are ours.

use crate::resource::{API_VERSION, CLASS_KIND, GROUP, PAGE_KIND};
use crate::value::file::{self, Fault, Found};
use crate::value::{Document, Json};

pub struct Object<'a> {
    pub document: Document<'a>,
    pub role: Role,
    /// It has neither `kind` nor `apiVersion`, and takes both from its list.
    pub is_typed_by_list: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    /// An AgentUI, or a near miss that would otherwise be skipped in silence.
    Page,
    Class,
    Other,
}

/// Calls `each` for every object, and gives what kubectl could not read.
///
/// That is left out for a file without a page, which may never be meant for kubectl.
pub fn read<'a>(text: &'a str, each: &mut dyn FnMut(Object<'a>)) -> Result<Vec<Fault>, Fault> {
    let mut has_page = false;
    let unportable = read_strictly(text, &mut |object| {
        has_page |= object.role == Role::Page;
        each(object);
    })?;
    Ok(if has_page { unportable } else { Vec::new() })
}

/// Gives what kubectl could not read, whatever the objects are.
pub fn read_strictly<'a>(text: &'a str, each: &mut dyn FnMut(Object<'a>)) -> Result<Vec<Fault>, Fault> {
    let mut unportable = Vec::new();
    let mut hand_over = |document: Document<'a>, list_kind: Option<&str>| {
        let role = role(document.root(), list_kind);
        each(Object { is_typed_by_list: list_kind.is_some() && is_untyped(document.root()), document, role });
    };
    // The API sorts keys, so a list's kind comes after the items that need it.
    let mut waiting: Vec<(Document, usize)> = Vec::new();
    file::read(text, &mut |found| match found {
        Found::Unportable(fault) => unportable.push(fault),
        Found::Object { document, depth } => {
            let first_item = waiting.iter().rposition(|(_, other)| *other <= depth).map_or(0, |last| last + 1);
            waiting.drain(first_item..).for_each(|(item, _)| hand_over(item, item_kind(document.root())));
            if depth > 0 && (is_untyped(document.root()) || !waiting.is_empty()) {
                waiting.push((document, depth));
            } else {
                hand_over(document, None);
            }
        }
    })?;
    Ok(unportable)
}

pub fn read_all(text: &str) -> Result<(Vec<Object<'_>>, Vec<Fault>), Fault> {
    let mut objects = Vec::new();
    read(text, &mut |object| objects.push(object)).map(|unportable| (objects, unportable))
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
    match list_kind.filter(|_| is_untyped(object)) {
        Some(PAGE_KIND) => Role::Page,
        Some(CLASS_KIND) => Role::Class,
        _ if (api_version, kind) == (Some(API_VERSION), Some(CLASS_KIND)) => Role::Class,
        _ if kind.is_none() && object.get("items").is_list() => Role::Other,
        _ if is_meant_as_page(object) || object.items().any(is_meant_as_page) => Role::Page,
        _ => Role::Other,
    }
}

fn is_meant_as_page(object: Json) -> bool {
    match object.get("kind").as_str() {
        // One edit at most, since the platform has kinds with similar names.
        Some(kind) if kind.len() <= 2 * PAGE_KIND.len() => {
            let kind = kind.to_lowercase().replace(['-', '_', ' '], "");
            (kind == "aui" || strsim::osa_distance(&kind, &PAGE_KIND.to_lowercase()) <= 1) && may_be_ours(object)
        }
        Some(_) => false,
        None => object.get("apiVersion").as_str().is_some_and(|version| version.starts_with(GROUP)),
    }
}

/// False where `apiVersion` names a group that is no slip for ours.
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
