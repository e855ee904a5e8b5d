//! What the rules are given: a page in one of its forms.

use crate::bundle::name_of;
use crate::catalog::Catalog;
use crate::page::{Fill, Origin, Page};
use crate::resource::ObjectName;
use crate::value::Json;

/// In each form, `object` holds the page's `spec`.
pub enum Input<'a> {
    /// A spec as its author wrote it, with nothing around it.
    Spec(Json<'a>),
    /// A page that has come through the apiserver, which has checked all but its spec.
    Stored { object: Json<'a>, name: ObjectName },
    /// A whole object of a file.
    Manifest { object: Json<'a>, is_typed_by_list: bool },
    /// A valid page with fills in its hooks. `rest` is an event that clears a hook or wraps its node, and is otherwise absent.
    Filled { object: Json<'a>, origin: Origin, fills: Vec<Fill<'a>>, rest: Json<'a> },
}

impl<'a> Input<'a> {
    pub fn page(&self, catalog: &'a Catalog) -> Page<'a> {
        match self {
            Input::Spec(object) | Input::Manifest { object, .. } => Page::read(*object, catalog, Origin::File),
            Input::Stored { object, .. } => Page::read(*object, catalog, Origin::Apiserver),
            Input::Filled { object, origin, fills, .. } => Page::with_fills(*object, catalog, *origin, fills),
        }
    }

    pub fn name(&self) -> ObjectName {
        match self {
            Input::Stored { name, .. } => name.clone(),
            Input::Spec(object) | Input::Manifest { object, .. } | Input::Filled { object, .. } => name_of(*object),
        }
    }
}
