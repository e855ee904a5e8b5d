//! What each code means, with examples. `agentui explain` and the reference page print it, and a test runs it.

use std::sync::LazyLock;

use super::{Code, Group};
use crate::value::file::read_all;
use crate::value::{Document, Json};

static FILES: LazyLock<Vec<Document>> = LazyLock::new(|| {
    let files = [
        include_str!("explanations/errors.yaml"),
        include_str!("explanations/warnings.yaml"),
        include_str!("explanations/screen.yaml"),
        include_str!("explanations/bundle.yaml"),
        include_str!("explanations/calls.yaml"),
        include_str!("explanations/unchecked.yaml"),
    ];
    files.into_iter().flat_map(read_all).flatten().collect()
});

pub struct Explanation {
    pub meaning: &'static str,
    pub why: &'static str,
    /// The example is `None` where no single input gives the code.
    pub example: Option<Example>,
}

pub struct Example {
    pub form: Form,
    pub wrong: &'static str,
    pub right: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Spec,
    Manifest,
    /// An event for the hook `main` of this spec.
    Event(&'static str),
    /// A spec, checked with this file of `--data`.
    WithData(&'static str),
    /// A spec, checked with this file of `--catalog`.
    WithCatalog(&'static str),
    /// An MCPServer, an AgentClass or both, beside the objects of this manifest.
    Beside(&'static str),
    /// A spec whose class has a server with these `tools` under the prefix `desk`, and that server's saved tool list.
    WithServer {
        server: &'static str,
        tool_list: Option<&'static str>,
    },
    /// The `tools` of an MCPServer, beside that server's saved tool list.
    ServerTools(&'static str),
}

impl Code {
    pub fn explanation(self) -> Explanation {
        let entry = FILES
            .iter()
            .map(|file| file.root().get(self.as_str()))
            .find(|entry| entry.is_present())
            .unwrap_or_default();
        let [meaning, why, wrong, right, page, data, beside] =
            entry.fields(["meaning", "why", "wrong", "right", "page", "data", "beside"]).map(Json::as_str);
        let whole = if entry.get("manifest").is_present() { Form::Manifest } else { Form::Spec };
        let form = page.map(Form::Event).or(data.map(Form::WithData)).or(beside.map(Form::Beside)).unwrap_or(whole);
        let form = entry.get("catalog").as_str().map_or(form, Form::WithCatalog);
        let tool_list = entry.get("toolList").as_str();
        let form = tool_list.map_or(form, Form::ServerTools);
        let form = entry.get("server").as_str().map_or(form, |server| Form::WithServer { server, tool_list });
        let example = wrong.zip(right).map(|(wrong, right)| Example { form, wrong, right });
        Explanation { meaning: meaning.unwrap_or_default(), why: why.unwrap_or_default(), example }
    }

    /// Returns the explanation as `agentui explain` prints it.
    pub fn explanation_text(self) -> String {
        let name = self.as_str();
        let Explanation { meaning, why, example } = self.explanation();
        let mut text = format!("{}[{name}]\n\n{meaning}\n\n{why}\n", self.severity().as_str());
        if let Some(example) = example {
            text += &example.text();
        }
        if self.has_level() {
            let group = match self.group() {
                Some(Group::Broken) => " It belongs to the group \"broken\".",
                Some(Group::Bundle) => " It belongs to the group \"bundle\", which never denies in a cluster.",
                Some(Group::Likely) => " It belongs to the group \"likely\".",
                Some(Group::Unchecked) => " It belongs to the group \"unchecked\", which never denies in a cluster.",
                None => "",
            };
            text += &format!("\n--deny {name} makes it deny, and --allow {name} silences it.{group}\n");
        }
        text
    }
}

impl Example {
    fn text(&self) -> String {
        let given = match self.form {
            Form::Spec | Form::Manifest => String::new(),
            Form::Event(page) => block("For the spec", page),
            Form::WithData(data) => block("With the data", data),
            Form::WithCatalog(catalog) => block("With the catalog", catalog),
            Form::Beside(objects) => block("Beside", objects),
            Form::ServerTools(tool_list) => block("With the tool list", tool_list),
            Form::WithServer { server, tool_list } => {
                let tool_list = tool_list.map(|list| block("And this tool list", list)).unwrap_or_default();
                block("With these tools in the MCPServer", server) + &tool_list
            }
        };
        let is_whole = matches!(self.form, Form::Manifest | Form::Event(_) | Form::Beside(_));
        let shown = |text: &str| if is_whole { text.to_owned() } else { format!("spec:\n{}", indented(text)) };
        given + &block("Wrong", &shown(self.wrong)) + &block("Right", &shown(self.right))
    }
}

fn block(title: &str, text: &str) -> String {
    format!("\n{title}:\n\n{}", indented(text))
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("  {line}\n")).collect()
}
