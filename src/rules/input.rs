//! What the rules are given: a page in one of its forms.

use crate::bundle::name_of;
use crate::catalog::Catalog;
use crate::page::{Fill, Origin, Page, Reading};
use crate::resource::ObjectName;
use crate::value::{Json, Path};

/// In each form, `object` holds the page's `spec`.
pub enum Input<'a> {
    /// A spec as its author wrote it, with nothing around it.
    Spec(Json<'a>),
    /// A page that has come through the apiserver, which has checked all but its spec.
    Stored { object: Json<'a>, name: ObjectName },
    /// A whole object of a file, under the name that it has once it is applied.
    Manifest {
        object: Json<'a>,
        name: ObjectName,
        is_typed_by_list: bool,
        /// The fields that an installer's answers replace, so that what is written there does not count.
        set_at_install: &'a [Path],
    },
    /// A valid page with fills in its hooks. `rest` is an event that clears a hook or wraps its node, and is otherwise absent.
    Filled { object: Json<'a>, origin: Origin, fills: Vec<Fill<'a>>, rest: Json<'a> },
}

impl<'a> Input<'a> {
    pub fn page(&self, catalog: &'a Catalog, reading: Reading) -> Page<'a> {
        let (object, origin, fills) = match self {
            Input::Spec(object) | Input::Manifest { object, .. } => (object, Origin::File, &[][..]),
            Input::Stored { object, .. } => (object, Origin::Apiserver, &[][..]),
            Input::Filled { object, origin, fills, .. } => (object, *origin, fills.as_slice()),
        };
        Page::with_fills(*object, catalog, origin, fills, reading)
    }

    pub fn name(&self) -> ObjectName {
        match self {
            Input::Stored { name, .. } | Input::Manifest { name, .. } => name.clone(),
            Input::Spec(object) | Input::Filled { object, .. } => name_of(*object),
        }
    }
}
