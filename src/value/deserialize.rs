//! Fills a document from a serde source: a library user's value, or an object that kube is reading.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::{Document, MAX_NESTING, Token};

impl Document<'static> {
    /// An object that holds the source's value as its `spec`.
    pub fn deserialize_spec<'de, D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        Document::around_spec("", |document| Append { document, level: 1 }.deserialize(source))
    }

    pub fn of_spec(spec: &serde_json::Value) -> Self {
        // Every JSON value is accepted, so this cannot fail.
        Document::deserialize_spec(spec).unwrap_or_default()
    }

    pub fn of_value(value: &serde_json::Value) -> Self {
        let mut document = Document::over("", false);
        Append { document: &mut document, level: 0 }.deserialize(value).map(|()| document).unwrap_or_default()
    }
}

struct Append<'d> {
    document: &'d mut Document<'static>,
    level: usize,
}

impl Append<'_> {
    fn push<E>(self, token: Token) -> Result<(), E> {
        self.document.push(token, 0..0);
        Ok(())
    }

    fn inner(&mut self) -> Append<'_> {
        Append { document: self.document, level: self.level + 1 }
    }
}

impl<'de> DeserializeSeed<'de> for Append<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<(), D::Error> {
        source.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Append<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("any JSON value")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.push(Token::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<(), E> {
        self.push(Token::Boolean(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<(), E> {
        self.push(Token::Integer(number))
    }

    fn visit_u64<E>(self, number: u64) -> Result<(), E> {
        self.push(i64::try_from(number).map_or(Token::Float(number as f64), Token::Integer))
    }

    fn visit_f64<E>(self, number: f64) -> Result<(), E> {
        self.push(Token::number(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        self.document.push_decoded(text, 0..0);
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        if self.level > MAX_NESTING {
            // serde_json skips a value without recursion, so any depth is safe.
            return IgnoredAny.visit_seq(items).map(|_| self.document.push_too_deep(0..0));
        }
        let list = self.document.open(0);
        while items.next_element_seed(self.inner())?.is_some() {}
        self.document.close(list, 0, |tokens| Token::List { tokens });
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<(), A::Error> {
        if self.level > MAX_NESTING {
            return IgnoredAny.visit_map(entries).map(|_| self.document.push_too_deep(0..0));
        }
        let object = self.document.open(0);
        while entries.next_key_seed(self.inner())?.is_some() {
            entries.next_value_seed(self.inner())?;
        }
        self.document.close(object, 0, |tokens| Token::Object { tokens });
        Ok(())
    }
}
