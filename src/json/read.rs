//! Fills a [`Document`] from any serde source.

use std::borrow::Cow;
use std::{fmt, iter};

use serde::de::{Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::{Document, MAX_NESTING, Token};

/// Holds a small page without growing.
const INITIAL_TOKENS: usize = 256;

impl<'de: 'a, 'a> Deserialize<'de> for Document<'a> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let mut tokens = Vec::with_capacity(INITIAL_TOKENS);
        Append { tokens: &mut tokens, level: 1 }.deserialize(source)?;
        Ok(Document(tokens))
    }
}

impl<'a> Document<'a> {
    pub fn of(value: &'a serde_json::Value) -> Self {
        // Every JSON value is accepted, so this cannot fail.
        Document::deserialize(value).unwrap_or_default()
    }
}

struct Append<'t, 'de> {
    tokens: &'t mut Vec<Token<'de>>,
    level: usize,
}

impl<'de> Append<'_, 'de> {
    /// Makes the token once there is room for it. Copying a finished one in stalls the CPU.
    fn push<E>(self, token: impl FnOnce() -> Token<'de>) -> Result<(), E> {
        self.tokens.extend(iter::once_with(token));
        Ok(())
    }

    fn inner(&mut self) -> Append<'_, 'de> {
        Append { tokens: self.tokens, level: self.level + 1 }
    }

    /// Reserves the place of a container's token, whose length is not known yet.
    fn open(&mut self) -> usize {
        self.tokens.extend(iter::once_with(|| Token::Null));
        self.tokens.len() - 1
    }

    fn close<E>(self, start: usize, token: impl FnOnce(usize) -> Token<'de>) -> Result<(), E> {
        let length = self.tokens.len() - start;
        if let Some(place @ Token::Null) = self.tokens.get_mut(start) {
            *place = token(length);
        }
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Append<'_, 'de> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<(), D::Error> {
        source.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Append<'_, 'de> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("any JSON value")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.push(|| Token::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<(), E> {
        self.push(|| Token::Boolean(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<(), E> {
        self.push(|| Token::Integer(number))
    }

    fn visit_u64<E>(self, number: u64) -> Result<(), E> {
        self.push(|| i64::try_from(number).map_or(Token::Float(number as f64), Token::Integer))
    }

    fn visit_f64<E>(self, number: f64) -> Result<(), E> {
        let whole = number as i64;
        let fits = number.abs() < i64::MAX as f64 && whole as f64 == number;
        self.push(|| if fits { Token::Integer(whole) } else { Token::Float(number) })
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<(), E> {
        self.push(|| Token::String(Cow::Borrowed(text)))
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        self.push(|| Token::String(Cow::Owned(text.to_owned())))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        if self.level > MAX_NESTING {
            // serde_json skips a raw value without recursion, so any depth is safe.
            let mut text = String::from("[");
            while let Some(item) = items.next_element::<Box<RawValue>>()? {
                text.extend([item.get(), ","]);
            }
            return self.push(|| Token::TooDeep(text.into()));
        }
        let start = self.open();
        while items.next_element_seed(self.inner())?.is_some() {}
        self.close(start, |tokens| Token::List { tokens })
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<(), A::Error> {
        if self.level > MAX_NESTING {
            let mut text = String::from("{");
            while let Some((key, value)) = entries.next_entry::<String, Box<RawValue>>()? {
                text.extend([&format!("{key:?}:"), value.get(), ","]);
            }
            return self.push(|| Token::TooDeep(text.into()));
        }
        let start = self.open();
        while entries.next_key_seed(self.inner())?.is_some() {
            entries.next_value_seed(self.inner())?;
        }
        self.close(start, |tokens| Token::Object { tokens })
    }
}
