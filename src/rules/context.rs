//! What the rules are given: a page in one of its forms, and all that is known around it.

use std::sync::LazyLock;

use time::Date;

use crate::bundle::{Neighbours, NoNeighbours, name_of};
use crate::catalog::Catalog;
use crate::finding::{Faults, Terms};
use crate::page::{Fill, Origin, Page, Samples};
use crate::policy::Policy;
use crate::resource::{DEFAULT_NAMESPACE, ObjectName};
use crate::value::Json;

static NO_POLICY: LazyLock<Policy> = LazyLock::new(Policy::default);

/// Callers differ only in where these come from: files for the commands, and watches in a cluster.
#[derive(Debug, Clone, Copy)]
pub struct Context<'a> {
    pub catalog: &'a Catalog,
    pub policy: &'a Policy,
    /// Waivers are held against this day.
    pub today: Date,
    /// It stands for the namespace of a page that names none.
    pub namespace: &'a str,
    /// Under a ratchet, these are the faults of the stored page.
    pub inherited: Option<&'a Faults>,
    pub neighbours: &'a dyn Neighbours,
    pub samples: Option<&'a Samples>,
}

impl<'a> Context<'a> {
    /// Makes the context of the platform's own verdict, which knows nothing but the catalog.
    pub fn new(catalog: &'a Catalog) -> Self {
        Context {
            catalog,
            policy: &NO_POLICY,
            today: Date::MIN,
            namespace: DEFAULT_NAMESPACE,
            inherited: None,
            neighbours: &NoNeighbours,
            samples: None,
        }
    }

    pub fn without_policy(self) -> Self {
        Context { policy: &NO_POLICY, ..self }
    }

    pub(super) fn terms(&self, input: &Input) -> Terms {
        match input {
            Input::Spec(_) => self.policy.general().clone(),
            Input::Stored { name, .. } => {
                let terms = self.policy.terms(name, self.today);
                Terms { levels: terms.levels.for_admission(), ..terms }
            }
            Input::Manifest { .. } => self.policy.terms(&input.name().or_in(self.namespace), self.today),
            // The platform refuses a faulty fill, so no waiver applies to one.
            Input::Filled { .. } => Terms { levels: self.policy.general().levels.for_fills(), ..Terms::default() },
        }
    }
}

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
    pub fn page(&self, context: &Context<'a>) -> Page<'a> {
        let mut page = match self {
            Input::Spec(object) | Input::Manifest { object, .. } => Page::read(*object, context.catalog, Origin::File),
            Input::Stored { object, .. } => Page::read(*object, context.catalog, Origin::Apiserver),
            Input::Filled { object, origin, fills, .. } => Page::with_fills(*object, context.catalog, *origin, fills),
        };
        page.samples = context.samples;
        page
    }

    pub fn name(&self) -> ObjectName {
        match self {
            Input::Stored { name, .. } => name.clone(),
            Input::Spec(object) | Input::Manifest { object, .. } | Input::Filled { object, .. } => name_of(*object),
        }
    }
}
