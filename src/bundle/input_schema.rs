//! A tool's `inputSchema`, and what it says of each argument: its name, its types and its values.

use serde_json::Value;

use crate::value::{Map, Set};

/// This many schemas may apply to one value. The limit also ends a circle of references.
const MAX_BRANCHES: usize = 64;

#[derive(Debug)]
pub struct InputSchema {
    /// The schema is null where the tool list gives none.
    pub json: Value,
    /// The schema is compiled when a call is first checked. The error says why it cannot be.
    #[cfg(feature = "authoring")]
    pub validator: std::sync::OnceLock<Result<std::panic::AssertUnwindSafe<jsonschema::Validator>, String>>,
}

/// An argument holds all the schemas that may apply to one value, with references and branches followed.
#[derive(Clone)]
pub struct Argument<'s> {
    root: &'s Value,
    schemas: Vec<&'s Value>,
    /// A reference could not be followed, so more may apply.
    is_partial: bool,
}

impl InputSchema {
    pub fn new(json: Value) -> InputSchema {
        InputSchema {
            json,
            #[cfg(feature = "authoring")]
            validator: std::sync::OnceLock::new(),
        }
    }

    /// Returns what applies to the whole of `args`.
    pub fn root(&self) -> Argument<'_> {
        Argument::of(&self.json, vec![&self.json])
    }
}

impl<'s> Argument<'s> {
    fn of(root: &'s Value, mut schemas: Vec<&'s Value>) -> Self {
        let mut is_partial = false;
        let mut next = 0;
        while let Some(schema) = schemas.get(next).copied() {
            if let Some(reference) = schema["$ref"].as_str() {
                let target = reference.strip_prefix('#').and_then(|pointer| root.pointer(pointer));
                is_partial |= target.is_none();
                schemas.extend(target);
            }
            for keyword in ["allOf", "anyOf", "oneOf"] {
                schemas.extend(schema[keyword].as_array().into_iter().flatten());
            }
            schemas.extend(["then", "else"].iter().filter_map(|keyword| schema.get(keyword)));
            is_partial |= schemas.len() > MAX_BRANCHES;
            schemas.truncate(MAX_BRANCHES);
            next += 1;
        }
        Argument { root, schemas, is_partial }
    }

    fn keyword(&self, name: &str) -> impl Iterator<Item = &'s Value> {
        self.schemas.iter().filter_map(move |schema| schema.get(name))
    }

    pub fn keys(&self) -> Set<&'s str> {
        self.keyword("properties").filter_map(Value::as_object).flat_map(|map| map.keys()).map(String::as_str).collect()
    }

    pub fn property(&self, key: &str) -> Argument<'s> {
        Argument::of(self.root, self.keyword("properties").filter_map(|properties| properties.get(key)).collect())
    }

    pub fn properties(&self) -> Map<&'s str, Argument<'s>> {
        self.keys().into_iter().map(|key| (key, self.property(key))).collect()
    }

    pub fn item(&self) -> Argument<'s> {
        Argument::of(self.root, self.keyword("items").collect())
    }

    /// Whether an object may have keys beside those of [`Argument::keys`], as far as the schema says.
    pub fn takes_other_keys(&self) -> bool {
        let mut others = self.keyword("additionalProperties").chain(self.keyword("unevaluatedProperties"));
        self.is_partial
            || self.keyword("properties").next().is_none()
            || self.keyword("patternProperties").next().is_some()
            || others.any(|schema| *schema != false)
    }

    /// Whether a key is required. Only the first schema is asked, since a branch's requirement need not apply.
    pub fn requires(&self, key: &str) -> bool {
        let required = self.schemas.first().and_then(|schema| schema["required"].as_array());
        required.is_some_and(|keys| keys.iter().any(|required| required == key))
    }

    /// Returns the names of the JSON types, without null. None at all means that any type fits.
    pub fn types(&self) -> Set<&'s str> {
        let names =
            self.keyword("type").flat_map(|types| types.as_array().map_or(std::slice::from_ref(types), Vec::as_slice));
        names.filter_map(Value::as_str).filter(|name| *name != "null").collect()
    }

    /// Returns the values that `enum` and `const` list.
    pub fn choices(&self) -> Vec<&'s Value> {
        self.keyword("enum").filter_map(Value::as_array).flatten().chain(self.keyword("const")).collect()
    }

    pub fn description(&self) -> Option<&'s str> {
        self.keyword("description").find_map(Value::as_str)
    }

    /// Returns the types in a few words, such as `string or list of string`.
    pub fn type_text(&self) -> String {
        let word = |name| match name {
            "array" if let Some(item) = self.item().types().first() => format!("list of {item}"),
            "array" => "list".into(),
            name => String::from(name),
        };
        let words: Vec<_> = self.types().into_iter().map(word).collect();
        if words.is_empty() { "anything".into() } else { words.join(" or ") }
    }
}
