//! Reads the apiserver's lists and events. An object stays text until it is needed, so no size or depth breaks a watch.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::resource::ObjectName;
use crate::value::Document;
use crate::value::json::{Reader, SyntaxError};

/// The fields of `metadata` that matter. Annotations and managed fields are most of an object's bytes, and are skipped.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Metadata {
    pub name: String,
    pub namespace: String,
    pub uid: String,
    pub resource_version: String,
    pub generation: Option<i64>,
    pub labels: BTreeMap<String, String>,
    pub owner_references: Vec<IgnoredAny>,
    /// A list that has more objects gives this token for its next batch.
    #[serde(rename = "continue")]
    pub next_batch: String,
}

/// An object, or one batch of a list. Each text is JSON, and is empty where the field is absent.
#[derive(Default)]
pub struct Object<'a> {
    pub metadata: Metadata,
    spec: &'a str,
    pub status: &'a str,
    pub scope: &'a str,
    pub items: Vec<&'a str>,
}

pub enum Event<'a> {
    Applied(Object<'a>),
    Deleted(Object<'a>),
    /// Nothing has changed up to the version of this empty object.
    Bookmark(Object<'a>),
}

impl<'a> Object<'a> {
    pub fn read(text: &'a str) -> kube::Result<Object<'a>> {
        let mut object = Object::default();
        let mut metadata = "{}";
        let read = Reader::new(text).entries(|reader, key| {
            match key {
                "items" if reader.peek() == Some(b'[') => reader.items(|item| object.items.push(item))?,
                "metadata" => metadata = reader.skip()?,
                "spec" => object.spec = reader.skip()?,
                "status" => object.status = reader.skip()?,
                "scope" => object.scope = reader.skip()?,
                _ => _ = reader.skip()?,
            }
            Ok(())
        });
        read.map_err(not_json)?;
        object.metadata = serde_json::from_str(metadata).map_err(kube::Error::SerdeError)?;
        Ok(object)
    }

    pub fn name(&self) -> ObjectName {
        ObjectName { namespace: self.metadata.namespace.clone(), name: self.metadata.name.clone() }
    }

    /// Returns a document that holds only `spec`, read as a review's is.
    pub fn document(&self) -> Document<'a> {
        let text = if self.spec.is_empty() { "null" } else { self.spec };
        Reader::new(text).spec().map(|(document, _)| document).unwrap_or_default()
    }
}

impl<'a> Event<'a> {
    pub fn read(line: &'a str) -> kube::Result<Event<'a>> {
        let mut event_type = "".into();
        let mut object = "";
        let read = Reader::new(line).entries(|reader, key| {
            match key {
                "type" => event_type = reader.string()?,
                "object" => object = reader.skip()?,
                _ => _ = reader.skip()?,
            }
            Ok(())
        });
        read.map_err(not_json)?;
        match &*event_type {
            "ERROR" => Err(serde_json::from_str(object).map_or_else(kube::Error::SerdeError, kube::Error::Api)),
            "DELETED" => Object::read(object).map(Event::Deleted),
            "BOOKMARK" => Object::read(object).map(Event::Bookmark),
            _ => Object::read(object).map(Event::Applied),
        }
    }
}

fn not_json(_: SyntaxError) -> kube::Error {
    kube::Error::Service("the apiserver's answer broke off, or is not JSON".into())
}
