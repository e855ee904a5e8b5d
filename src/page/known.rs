//! The one way to say "this is already broken, stay quiet".
//!
//! A question about a page is answered with [`Broken`] where an error hides the answer. The rule that
//! asked passes it on with `?`, so one mistake gives one finding. It is given only where that error is
//! certain, and so never lets a bad page in.

use crate::finding::suggest::is_misspelling;
use crate::value::Json;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Broken;

pub type Known<T> = Result<T, Broken>;

pub fn unless_broken(is_broken: bool) -> Known<()> {
    if is_broken { Err(Broken) } else { Ok(()) }
}

/// The value of `key`, unless it is absent because an unknown key, an error itself, misspells it.
pub fn field<'a>(object: Json<'a>, key: &str, is_known: impl Fn(&str) -> bool) -> Known<Json<'a>> {
    let value = object.get(key);
    unless_broken(value.is_null() && object.keys().any(|written| !is_known(written) && is_misspelling(written, key)))?;
    Ok(value)
}
