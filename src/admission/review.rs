//! Reads the few fields of an AdmissionReview that matter, and skips the rest unbuilt.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::unchanged::same_spec;
use crate::json::Document;
use crate::resource::{GROUP, PAGE_KIND};
use crate::text::escaped;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Operation {
    Create,
    Update,
    Delete,
    Connect,
    #[default]
    #[serde(other)]
    Other,
}

impl Operation {
    pub fn as_str(self) -> &'static str {
        match self {
            Operation::Create => "CREATE",
            Operation::Update => "UPDATE",
            Operation::Delete => "DELETE",
            Operation::Connect => "CONNECT",
            Operation::Other => "OTHER",
        }
    }
}

pub struct Request<'a> {
    pub uid: Cow<'a, str>,
    pub namespace: Cow<'a, str>,
    /// Empty under `generateName`, until the apiserver has picked one.
    pub name: Cow<'a, str>,
    pub operation: Operation,
    pub(super) is_page_write: bool,
    /// Or why it cannot be read.
    pub(super) spec: Result<Document<'a>, String>,
    old_object: Option<&'a RawValue>,
    text: &'a str,
}

#[derive(Deserialize)]
#[serde(expecting = "an AdmissionReview object")]
struct Review<R> {
    request: R,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a request object")]
struct Fields<'a, O> {
    #[serde(borrow)]
    uid: Text<'a>,
    #[serde(borrow)]
    kind: Option<Kind<'a>>,
    #[serde(borrow)]
    sub_resource: Option<Text<'a>>,
    #[serde(borrow)]
    name: Option<Text<'a>>,
    #[serde(borrow)]
    namespace: Option<Text<'a>>,
    #[serde(default)]
    operation: Operation,
    object: Option<O>,
    #[serde(borrow)]
    old_object: Option<&'a RawValue>,
}

/// serde borrows a `Cow` only where it is a field of its own, not inside an `Option`.
#[derive(Default, Deserialize)]
#[serde(transparent)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

#[derive(Deserialize)]
#[serde(expecting = "a group, version and kind")]
struct Kind<'a> {
    #[serde(borrow, default)]
    group: Text<'a>,
    #[serde(borrow)]
    kind: Text<'a>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Object<'a> {
    #[serde(borrow)]
    metadata: Option<Metadata<'a>>,
    #[serde(borrow, default)]
    spec: Document<'a>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Metadata<'a> {
    #[serde(borrow)]
    name: Option<Text<'a>>,
}

#[derive(Deserialize)]
struct SpecOnly<S> {
    spec: Option<S>,
}

#[derive(Deserialize)]
#[serde(expecting = "a request object")]
struct UidOnly {
    uid: String,
}

fn request_in<'a, R: Deserialize<'a>>(text: &'a str) -> serde_json::Result<R> {
    serde_json::from_str(text).map(|review: Review<R>| review.request)
}

/// serde's own message may quote the page, so only the kind of fault and its place are kept.
fn cause(error: &serde_json::Error) -> String {
    match error.is_data() {
        true => format!("a field has the wrong type at line {} column {}", error.line(), error.column()),
        false => error.to_string(),
    }
}

impl<'a> Request<'a> {
    /// One pass reads a sound review. A broken one is read again for less, down to its uid.
    pub(super) fn read(text: &'a str) -> Result<Self, String> {
        let request = match request_in::<Fields<Object>>(text) {
            Ok(mut fields) => match fields.object.take() {
                Some(Object { metadata, spec }) => {
                    fields.name = metadata.and_then(|metadata| metadata.name).or(fields.name);
                    fields.into_request(text, Ok(spec))
                }
                None => fields.into_request(text, Err("the review has no object".into())),
            },
            Err(error) => {
                let fields = request_in::<Fields<IgnoredAny>>(text).or_else(|_| request_in(text).map(Fields::of_uid));
                let fields = fields.map_err(|error| {
                    let wanted = if error.is_data() { "an AdmissionReview" } else { "JSON" };
                    format!("not {wanted}: {}", escaped(&error.to_string(), 200))
                })?;
                fields.into_request(text, Err(cause(&error)))
            }
        };
        if request.uid.is_empty() { Err("not an AdmissionReview: request.uid is empty".into()) } else { Ok(request) }
    }

    pub(super) fn leaves_spec_unchanged(&self) -> bool {
        let old = self.old_object.map(RawValue::get).filter(|old| old.starts_with('{'));
        let Some(old) = old.filter(|_| self.operation == Operation::Update) else { return false };
        match &self.spec {
            Ok(spec) => serde_json::from_str::<SpecOnly<Document>>(old)
                .is_ok_and(|old| same_spec(spec.root(), old.spec.unwrap_or_default().root())),
            // What cannot be read can still be compared as text.
            Err(_) => {
                let new =
                    request_in::<Fields<SpecOnly<&RawValue>>>(self.text).ok().and_then(|fields| fields.object?.spec);
                let old = serde_json::from_str::<SpecOnly<&RawValue>>(old).ok().and_then(|old| old.spec);
                new.zip(old).is_some_and(|(new, old)| new.get() == old.get())
            }
        }
    }
}

impl<'a, O> Fields<'a, O> {
    fn of_uid(UidOnly { uid }: UidOnly) -> Self {
        Fields {
            uid: Text(uid.into()),
            kind: None,
            sub_resource: None,
            name: None,
            namespace: None,
            operation: Operation::Other,
            object: None,
            old_object: None,
        }
    }

    fn into_request(self, text: &'a str, spec: Result<Document<'a>, String>) -> Request<'a> {
        Request {
            is_page_write: self.kind.is_none_or(|kind| kind.group.0 == GROUP && kind.kind.0 == PAGE_KIND)
                && self.sub_resource.is_none_or(|name| name.0.is_empty())
                && !matches!(self.operation, Operation::Delete | Operation::Connect),
            uid: self.uid.0,
            namespace: self.namespace.unwrap_or_default().0,
            name: self.name.unwrap_or_default().0,
            operation: self.operation,
            old_object: self.old_object,
            spec,
            text,
        }
    }
}
