//! `{"$param": name}` in arguments.

use crate::catalog::spec::PARAM;
use crate::value::Json;

/// An object that has a `$param` key.
#[derive(Clone, Copy)]
pub struct Placeholder<'a> {
    pub source: Json<'a>,
    /// `None` where the key has siblings or no string, so that the object is sent as it stands.
    pub name: Option<&'a str>,
}

impl<'a> Placeholder<'a> {
    pub fn of(source: Json<'a>) -> Option<Self> {
        let param = Some(source.get(PARAM)).filter(|param| param.is_present())?;
        Some(Placeholder { source, name: param.as_str().filter(|_| source.entries().nth(1).is_none()) })
    }
}

/// At any depth.
pub fn placeholders(args: Json<'_>) -> impl Iterator<Item = Placeholder<'_>> {
    args.descendants().filter(|value| value.is_object()).filter_map(Placeholder::of)
}
