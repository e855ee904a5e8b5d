//! The fields that an agent's questions set at install. What is written in them is not what will be applied.

use serde_json::{Value, json};

use super::file::{File, Object};
use crate::manifest::objects::Role;
use crate::value::{Document, Json, Path, Step};

/// This stands for an answer. The readers of classes and servers take any placeholder for unknown.
const ANSWER: &str = "${answer}";

/// A target is one `Kind/name#path` of a question's bindings.
#[derive(Debug, Clone)]
pub struct Target {
    kind: String,
    name: String,
    segments: Vec<Segment>,
}

#[derive(Debug, Clone)]
enum Segment {
    Key(String),
    /// The item of a list that has this `name`.
    Item(String),
    /// The answer is added to a list.
    Append,
}

/// Returns the targets of the questions in an `oap.yaml`.
pub fn targets(manifest: Json) -> Vec<Target> {
    // The answer to a secret goes into a Secret, whatever its bindings say.
    let questions =
        manifest.get("questions").items().filter(|question| question.get("type").as_str() != Some("secret"));
    let bindings = questions.flat_map(|question| question.get("binding").items());
    bindings.filter_map(|binding| Target::parse(binding.get("target").as_str()?)).collect()
}

impl Target {
    fn parse(text: &str) -> Option<Target> {
        let (object, path) = text.split_once('#')?;
        let (kind, name) = object.split_once('/')?;
        let mut segments = Vec::new();
        for part in path.split('.') {
            let Some((key, item)) = part.strip_suffix(']').and_then(|start| start.split_once('[')) else {
                segments.push(Segment::Key(part.into()));
                continue;
            };
            segments.push(Segment::Key(key.into()));
            segments.push(if item.is_empty() { Segment::Append } else { Segment::Item(item.into()) });
        }
        Some(Target { kind: kind.into(), name: name.into(), segments })
    }

    pub fn is_in(&self, role: Role, name: &str) -> bool {
        role.kind() == Some(&self.kind) && self.name == name
    }

    /// Returns where the answer goes in an object, or `None` if a parent of that place does not exist.
    pub fn path_in(&self, object: Json) -> Option<Path> {
        let mut path = Path::default();
        let mut value = object;
        for segment in &self.segments {
            if !value.is_present() && !matches!(segment, Segment::Append) {
                return None;
            }
            match segment {
                Segment::Key(key) => {
                    value = value.get(key);
                    path.0.push(Step::Key(key.clone()));
                }
                Segment::Item(name) => {
                    value = value.items().find(|item| item.get("name").as_str() == Some(name))?;
                    path.0.push(Step::Index(value.position()));
                }
                Segment::Append => path.0.push(Step::Index(value.items().count())),
            }
        }
        Some(path)
    }
}

/// Returns an object with a placeholder for each answer, or `None` if no question sets anything in it.
pub fn with_unknown_answers(file: &File, object: &Object, targets: &[Target]) -> Option<Document<'static>> {
    let mut own = targets.iter().filter(|target| target.is_in(object.role, &object.name.name)).peekable();
    own.peek()?;
    let document = file.document(object);
    let mut value = document.root().to_value();
    for path in own.filter_map(|target| target.path_in(document.root())) {
        put_answer(&mut value, &path);
    }
    Some(Document::of_value(&value))
}

fn put_answer(object: &mut Value, path: &Path) {
    let Some((last, parents)) = path.0.split_last() else { return };
    let parent = Path(parents.to_vec());
    match (object.pointer_mut(&parent.pointer()), last) {
        (Some(Value::Object(fields)), Step::Key(key)) => _ = fields.insert(key.clone(), json!(ANSWER)),
        (Some(Value::Array(items)), Step::Index(_)) => items.push(json!(ANSWER)),
        // The answer makes the list that it is added to.
        (None | Some(Value::Null), Step::Index(_)) => put_answer(object, &parent),
        _ => {}
    }
}
