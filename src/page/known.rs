//! Why a question about a page may have no answer. The rule that asked passes that on with `?`, and stays quiet.

use NoAnswer::AlreadyReported;

use crate::finding::suggest::is_misspelling;
use crate::value::Json;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum NoAnswer {
    /// An error hides the answer, and another rule reports that error. So one mistake gives one finding.
    /// It is given only where that error is certain. Where a policy excuses the error, see [`Reading::Literal`].
    AlreadyReported,
    /// The question is about something that the page does not have, such as the action of a button without one.
    DoesNotApply,
    /// The answer lies outside the input: in the page around a fragment, or in a component of a catalog file.
    CannotBeKnown,
}

/// How a page is read around its errors.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Reading {
    /// A question that an error may explain gets no answer, since the author will fix that error first.
    #[default]
    Forgiving,
    /// An error stays, because a policy excuses it. So the rest of the page is taken as it stands, and nothing hides.
    Literal,
}

pub type Known<T> = Result<T, NoAnswer>;

/// Returns the value of `key`, unless it is absent because an unknown key, an error itself, misspells it.
pub fn field<'a>(object: Json<'a>, key: &str, is_known: impl Fn(&str) -> bool) -> Known<Json<'a>> {
    let value = object.get(key);
    if value.is_null() && object.keys().any(|written| !is_known(written) && is_misspelling(written, key)) {
        return Err(AlreadyReported);
    }
    Ok(value)
}
