//! The ways in which arguments can break a schema, in our own words.

use serde_json::Value;

use crate::value::{Json, Set};

pub struct Mismatch<'a> {
    /// The value in the page. For a key that is missing or not allowed, it is the object around that key.
    pub value: Json<'a>,
    pub kind: Kind,
}

#[cfg_attr(not(feature = "authoring"), expect(dead_code))]
pub enum Kind {
    Missing(String),
    NotAllowed(String),
    /// The value has none of these JSON types.
    Type(Set<String>),
    NotAmong(Vec<Value>),
    /// The value breaks a rule, which is worded to follow "must".
    Rule(String),
}
