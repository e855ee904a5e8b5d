//! A watched AgentUI or AgentClass that any stored object can be read into.
//!
//! `spec` and `status` are read as documents first, so no wrong type, depth or key breaks a watch.

use std::borrow::Cow;
use std::fmt::Debug;

use kube::Resource;
use kube::core::{NamespaceResourceScope, ObjectMeta};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};

use crate::resource::{GROUP, VERSION};
use crate::rules::grants::ObjectName;
use crate::value::Document;

/// Objects in one answer to a list. They may be megabytes each.
pub const PAGE_SIZE: u32 = 50;

/// Implemented by what is kept of an object of that kind.
pub trait Kind: Clone + Debug + Default + Send + Sync + 'static {
    const KIND: &str;
    const PLURAL: &str;
    type Status: Clone + Debug + Default + DeserializeOwned + Send + Sync;
}

#[derive(Debug, Clone, Deserialize)]
#[serde(bound = "")]
pub struct Object<K: Kind> {
    #[serde(deserialize_with = "identity_only")]
    pub metadata: ObjectMeta,
    /// An object that holds only `spec`.
    #[serde(default, deserialize_with = "Document::deserialize_spec")]
    pub spec: Document<'static>,
    #[serde(default, deserialize_with = "default_if_malformed")]
    pub status: K::Status,
    #[serde(skip)]
    pub digest: K,
}

impl<K: Kind> Object<K> {
    pub fn name(&self) -> ObjectName {
        let ObjectMeta { namespace, name, .. } = &self.metadata;
        ObjectName { namespace: namespace.clone().unwrap_or_default(), name: name.clone().unwrap_or_default() }
    }
}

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
    }
    let Identity { name, namespace, resource_version, generation } = Identity::deserialize(source)?;
    Ok(ObjectMeta { name, namespace, resource_version, generation, ..ObjectMeta::default() })
}

impl<K: Kind> Resource for Object<K> {
    type DynamicType = ();
    type Scope = NamespaceResourceScope;

    fn kind((): &()) -> Cow<'_, str> {
        K::KIND.into()
    }

    fn group((): &()) -> Cow<'_, str> {
        GROUP.into()
    }

    fn version((): &()) -> Cow<'_, str> {
        VERSION.into()
    }

    fn plural((): &()) -> Cow<'_, str> {
        K::PLURAL.into()
    }

    fn meta(&self) -> &ObjectMeta {
        &self.metadata
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        &mut self.metadata
    }
}
