//! An object as a watch brings it, and what a cache keeps of such objects.
//!
//! `spec` and `status` are read as documents first, so no wrong type, depth or key breaks a watch.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Debug;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::OwnerReference;
use kube::Resource;
use kube::core::{DynamicResourceScope, ObjectMeta};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};

use crate::resource::{CLASS_KIND, GROUP, ObjectName, PAGE_KIND, PAGE_PLURAL, SERVER_KIND, VERSION};
use crate::value::{Document, Json};

#[derive(Debug, Clone, Copy)]
pub struct Kind {
    pub group: &'static str,
    pub version: &'static str,
    pub name: &'static str,
    pub plural: &'static str,
}

pub const PAGES: Kind = Kind { group: GROUP, version: VERSION, name: PAGE_KIND, plural: PAGE_PLURAL };
pub const CLASSES: Kind = Kind { name: CLASS_KIND, plural: "agentclasses", ..PAGES };
pub const SERVERS: Kind = Kind { name: SERVER_KIND, plural: "mcpservers", ..PAGES };

impl Kind {
    pub fn api_version(self) -> String {
        format!("{}/{}", self.group, self.version)
    }
}

/// What a cache keeps of all objects of one kind.
pub trait Store: Clone + Debug + Default + Send + Sync + 'static {
    /// The kind's name in log lines, such as "AgentClasses".
    const TITLE: &str;
    /// Completes "… until AgentClasses can be read".
    const WITHOUT_IT: &str;
    /// A spec with more keys and values than this is emptied once it is read, so that a list of them fits in memory.
    const MAX_VALUES: usize = usize::MAX;
    /// Only the objects with this label and value are watched.
    const LABEL: Option<(&str, &str)> = None;

    type Status: Clone + Debug + Default + DeserializeOwned + Send + Sync;
    type Item;

    /// Adds, replaces or removes one object. It returns the names that the cache's owner is told of.
    fn set(&mut self, name: ObjectName, item: Option<Self::Item>) -> Vec<ObjectName>;
}

#[derive(Debug, Clone, Deserialize)]
#[serde(bound = "")]
pub struct Watched<S: Store> {
    #[serde(deserialize_with = "identity_only")]
    pub metadata: ObjectMeta,
    /// An object that holds only `spec`.
    #[serde(default, rename = "spec", deserialize_with = "bounded_spec::<_, S>")]
    pub document: Document<'static>,
    #[serde(default, deserialize_with = "default_if_malformed")]
    pub status: S::Status,
}

impl<S: Store> Watched<S> {
    pub fn spec(&self) -> Json<'_> {
        self.document.root().get("spec")
    }

    pub fn name(&self) -> ObjectName {
        let ObjectMeta { namespace, name, .. } = &self.metadata;
        ObjectName { namespace: namespace.clone().unwrap_or_default(), name: name.clone().unwrap_or_default() }
    }
}

fn bounded_spec<'de, D: Deserializer<'de>, S: Store>(source: D) -> Result<Document<'static>, D::Error> {
    let document = Document::deserialize_spec(source)?;
    Ok(if document.size() > S::MAX_VALUES { Document::default() } else { document })
}

/// Reads any value, or returns the default if it does not fit `T`. Here `spec` is only the key that wraps the value.
fn default_if_malformed<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(source: D) -> Result<T, D::Error> {
    Ok(T::deserialize(Document::deserialize_spec(source)?.root().get("spec").to_value()).unwrap_or_default())
}

/// Skips annotations and managed fields, which are most of an object's bytes.
fn identity_only<'de, D: Deserializer<'de>>(source: D) -> Result<ObjectMeta, D::Error> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Identity {
        name: Option<String>,
        namespace: Option<String>,
        resource_version: Option<String>,
        generation: Option<i64>,
        uid: Option<String>,
        labels: Option<BTreeMap<String, String>>,
        owner_references: Option<Vec<OwnerReference>>,
    }
    let Identity { name, namespace, resource_version, generation, uid, labels, owner_references } =
        Identity::deserialize(source)?;
    Ok(ObjectMeta {
        name,
        namespace,
        resource_version,
        generation,
        uid,
        labels,
        owner_references,
        ..ObjectMeta::default()
    })
}

impl<S: Store> Resource for Watched<S> {
    type DynamicType = Kind;
    type Scope = DynamicResourceScope;

    fn kind(kind: &Kind) -> Cow<'_, str> {
        kind.name.into()
    }

    fn group(kind: &Kind) -> Cow<'_, str> {
        kind.group.into()
    }

    fn version(kind: &Kind) -> Cow<'_, str> {
        kind.version.into()
    }

    fn plural(kind: &Kind) -> Cow<'_, str> {
        kind.plural.into()
    }

    fn meta(&self) -> &ObjectMeta {
        &self.metadata
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        &mut self.metadata
    }
}
