//! Reads the few fields of an AdmissionReview that matter, and skips the rest unbuilt.

use std::borrow::Cow;

use serde::Deserialize;

use super::unchanged::same_spec;
use crate::resource::{GROUP, NeighbourKind, ObjectName, PAGE_KIND};
use crate::value::Document;
use crate::value::json::{Reader, SyntaxError, UnheldValues};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Operation {
    Create,
    Update,
    Delete,
    Connect,
    #[default]
    Other,
}

impl Operation {
    const KNOWN: [Operation; 4] = [Operation::Create, Operation::Update, Operation::Delete, Operation::Connect];

    fn named(name: &str) -> Operation {
        Operation::KNOWN.into_iter().find(|known| known.as_str() == name).unwrap_or_default()
    }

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

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Subject {
    /// A review that names no kind is taken to be of a page.
    #[default]
    Page,
    Neighbour(NeighbourKind),
    /// Another kind, or a subresource.
    Other,
}

impl Subject {
    fn of(group: Option<&str>, kind: Option<&str>) -> Subject {
        match kind {
            None => Subject::Page,
            Some(_) if group != Some(GROUP) => Subject::Other,
            Some(PAGE_KIND) => Subject::Page,
            Some(kind) => NeighbourKind::named(kind).map_or(Subject::Other, Subject::Neighbour),
        }
    }
}

#[derive(Default)]
pub struct Request<'a> {
    pub uid: Cow<'a, str>,
    pub namespace: Cow<'a, str>,
    /// Empty under `generateName`, until the apiserver has picked one.
    pub name: Cow<'a, str>,
    pub operation: Operation,
    pub user: Cow<'a, str>,
    pub is_dry_run: bool,
    pub subject: Subject,
    is_subresource: bool,
    object: Option<SentObject<'a>>,
    /// The first field that has the wrong type.
    mistyped: Option<&'static str>,
    /// The old object stays text, since it is read only where it could change the answer.
    old_object: &'a str,
}

#[derive(Default)]
struct SentObject<'a> {
    name: Option<Cow<'a, str>>,
    /// Holds only `spec`.
    document: Document<'a>,
    spec_text: &'a str,
    unheld: UnheldValues,
}

type Read<T = ()> = Result<T, SyntaxError>;

impl<'a> Request<'a> {
    /// Fails only when there is no uid to answer with.
    pub(super) fn read(text: &'a str) -> Result<Self, String> {
        let mut request = Request::default();
        let mut reader = Reader::new(text);
        let read = request.within(&mut reader, "the review", |request, reader, key| match key {
            "request" => request.within(reader, "request", Request::field),
            _ => reader.skip().map(drop),
        });
        read.and_then(|()| reader.end()).map_err(|_| format!("not JSON: {}", reader.explain()))?;
        if request.uid.is_empty() {
            return Err("not an AdmissionReview: request.uid is missing, empty or not a string".into());
        }
        if let Some(name) = request.object.as_mut().and_then(|object| object.name.take()) {
            request.name = name;
        }
        // Where a collection is deleted, only the old object has the name.
        if request.operation == Operation::Delete && request.name.is_empty() {
            request.name = request.old().and_then(|old| old.name).unwrap_or_default();
        }
        if request.is_subresource {
            request.subject = Subject::Other;
        }
        Ok(request)
    }

    /// Reads just enough to answer, with another reader, for when ours has panicked.
    pub(super) fn read_envelope(text: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Review {
            request: Envelope,
        }
        #[derive(Deserialize)]
        struct Envelope {
            uid: String,
            operation: Option<String>,
            kind: Option<Kind>,
        }
        #[derive(Deserialize, Default)]
        struct Kind {
            group: Option<String>,
            kind: Option<String>,
        }
        let Review { request } = serde_json::from_str(text).map_err(|_| "the review could not be read")?;
        let Kind { group, kind } = request.kind.unwrap_or_default();
        Ok(Request {
            uid: request.uid.into(),
            operation: Operation::named(&request.operation.unwrap_or_default()),
            subject: Subject::of(group.as_deref(), kind.as_deref()),
            ..Request::default()
        })
    }

    /// Returns a copy without the objects, which is enough to answer with and to log.
    pub(super) fn envelope(&self) -> Request<'static> {
        Request {
            uid: self.uid.to_string().into(),
            namespace: self.namespace.to_string().into(),
            name: self.name.to_string().into(),
            operation: self.operation,
            user: self.user.to_string().into(),
            is_dry_run: self.is_dry_run,
            subject: self.subject,
            ..Request::default()
        }
    }

    pub(super) fn object_name(&self) -> ObjectName {
        ObjectName { namespace: self.namespace.to_string(), name: self.name.to_string() }
    }

    /// Returns an object that holds the `spec` from before this write, if there was one.
    pub(super) fn old_document(&self) -> Option<Document<'a>> {
        Some(self.old()?.document)
    }

    fn old(&self) -> Option<SentObject<'a>> {
        Request::default().object(&mut Reader::new(self.old_object)).ok()?
    }

    pub(super) fn is_page_write(&self) -> bool {
        self.subject == Subject::Page && !matches!(self.operation, Operation::Delete | Operation::Connect)
    }

    /// Returns an object that holds the new `spec`, or why there is none.
    pub(super) fn document(&self) -> Result<&Document<'a>, String> {
        match (&self.object, self.mistyped) {
            (_, Some(field)) => Err(format!("{field} has the wrong type")),
            (None, None) => Err("the review has no object".into()),
            (Some(SentObject { unheld: UnheldValues { huge_number: Some(_), .. }, .. }), _) => {
                Err("a number is too large".into())
            }
            (Some(SentObject { unheld: UnheldValues { half_surrogate: Some(_), .. }, .. }), _) => {
                Err("a string is not Unicode".into())
            }
            (Some(object), None) => Ok(&object.document),
        }
    }

    pub(super) fn leaves_spec_unchanged(&self) -> bool {
        if self.operation != Operation::Update {
            return false;
        }
        let (Some(new), Some(old)) = (&self.object, self.old()) else { return false };
        let is_whole = |SentObject { unheld, .. }: &SentObject| unheld.huge_number.or(unheld.half_surrogate).is_none();
        // What cannot be read whole can still be compared as text.
        new.spec_text == old.spec_text
            || (is_whole(new)
                && is_whole(&old)
                && same_spec(new.document.root().get("spec"), old.document.root().get("spec")))
    }

    fn field(&mut self, reader: &mut Reader<'a>, key: &str) -> Read {
        match key {
            "uid" => self.uid = self.text(reader, "uid")?.unwrap_or_default(),
            "name" => self.name = self.text(reader, "name")?.unwrap_or_default(),
            "namespace" => self.namespace = self.text(reader, "namespace")?.unwrap_or_default(),
            "subResource" => {
                self.is_subresource = self.text(reader, "subResource")?.is_some_and(|name| !name.is_empty())
            }
            "operation" => self.operation = Operation::named(&self.text(reader, "operation")?.unwrap_or_default()),
            "kind" => self.kind(reader)?,
            "dryRun" => self.is_dry_run = reader.skip()? == "true",
            // Only the log needs it, so an odd one is no fault of the page.
            "userInfo" if reader.peek() == Some(b'{') => reader.entries(|reader, key| match key {
                "username" if reader.peek() == Some(b'"') => reader.string().map(|name| self.user = name),
                _ => reader.skip().map(drop),
            })?,
            "object" => self.object = self.object(reader)?,
            "oldObject" => self.old_object = reader.skip()?,
            _ => _ = reader.skip()?,
        }
        Ok(())
    }

    fn kind(&mut self, reader: &mut Reader<'a>) -> Read {
        let mut group = None;
        let mut kind = None;
        self.within(reader, "kind", |request, reader, key| match key {
            "group" => request.text(reader, "kind").map(|text| group = text),
            "kind" => request.text(reader, "kind").map(|text| kind = text),
            _ => reader.skip().map(drop),
        })?;
        self.subject = Subject::of(group.as_deref(), kind.as_deref());
        Ok(())
    }

    fn object(&mut self, reader: &mut Reader<'a>) -> Read<Option<SentObject<'a>>> {
        let is_object = reader.peek() == Some(b'{');
        let mut object = SentObject::default();
        self.within(reader, "object", |request, reader, key| match key {
            "metadata" => request.within(reader, "metadata", |request, reader, key| match key {
                "name" => request.text(reader, "metadata.name").map(|name| object.name = name),
                _ => reader.skip().map(drop),
            }),
            "spec" => {
                reader.unheld = UnheldValues::default();
                (object.document, object.spec_text) = reader.spec()?;
                object.unheld = reader.unheld;
                Ok(())
            }
            _ => reader.skip().map(drop),
        })?;
        if object.spec_text.is_empty() {
            (object.document, _) = Reader::new("null").spec()?;
        }
        Ok(is_object.then_some(object))
    }

    /// Reads the entries of an object that may be null.
    fn within(
        &mut self,
        reader: &mut Reader<'a>,
        field: &'static str,
        mut each: impl FnMut(&mut Self, &mut Reader<'a>, &str) -> Read,
    ) -> Read {
        match reader.peek() {
            Some(b'{') => reader.entries(|reader, key| each(self, reader, key)),
            _ => self.skip_null(reader, field),
        }
    }

    fn text(&mut self, reader: &mut Reader<'a>, field: &'static str) -> Read<Option<Cow<'a, str>>> {
        match reader.peek() {
            Some(b'"') => reader.string().map(Some),
            _ => self.skip_null(reader, field).map(|()| None),
        }
    }

    fn skip_null(&mut self, reader: &mut Reader<'a>, field: &'static str) -> Read {
        if reader.skip()? != "null" {
            self.mistyped.get_or_insert(field);
        }
        Ok(())
    }
}
