//! Says what a fault is, what the viewer would see, and which field causes it.

use super::fault::Offer;
use super::{FaultGroup, Problem, Usage};
use crate::finding::ToEdit;
use crate::resource::{MAX_NAME, NeighbourKind};
use crate::text::{listed, quoted, quoted_up_to};
use crate::value::syntax::MAX_TOOL_NAME;
use crate::value::{Path, Step};

impl FaultGroup {
    pub fn describe(&self, usage: &Usage) -> String {
        let tool = quoted_up_to(&self.first.tool, MAX_TOOL_NAME);
        let tools = listed(self.tools.iter().map(String::as_str), "and");
        let classes = |conjunction| listed(self.classes.iter().map(String::as_str), conjunction);
        let is = if self.tools.len() == 1 { "is" } else { "are" };
        match &self.first.problem {
            Problem::NotGranted => format!("{tools} {is} not granted{}", self.effect_of_missing_grant(usage)),
            Problem::ClassLacksGrant => format!(
                "the page uses {tool}, which another class grants, but it is dead under AgentClass {}",
                classes("and")
            ),
            Problem::NotOffered { .. } => {
                format!("no server of AgentClass {} offers {tool}, so every call of it fails", classes("or"))
            }
            Problem::ServerUnknown { server } => {
                let server = quoted_up_to(server, MAX_NAME);
                format!("{tools} would come from MCPServer {server}, which was not found")
            }
            Problem::AppToolsDisabled(offer) => {
                let server = quoted_up_to(&offer.server.name, MAX_NAME);
                format!("MCPServer {server} lets no page call its tools, so every call of {tools} fails")
            }
            Problem::NotAppOnly(_) => format!("{tool} is not an app-only tool, so every call of it from a page fails"),
            Problem::AlwaysDenied(_) => {
                format!("{tool} is destructive and its server denies that, so every call of it is denied")
            }
            Problem::NotReadOnly { .. } => {
                format!("{tool} is not read-only, so a binding to it shows an error box, and every fill is refused")
            }
            Problem::ArgumentNotAllowed { call, argument, .. } => {
                let name = usage.calls.get(*call).and_then(|call| call.arguments.get(*argument));
                let name = quoted(name.map_or("", String::as_str));
                format!("{tool} does not allow the argument {name}, so every call with it is denied")
            }
            Problem::HooksNeverFilled => {
                format!("AgentClass {} cannot update a view, so no hook is ever filled", classes("and"))
            }
        }
    }

    /// Adds the field to edit, for a reader who is given no other help.
    pub fn describe_with_field(&self, usage: &Usage) -> String {
        let field = self.to_edit().map(|field| format!("; see {field}")).unwrap_or_default();
        self.describe(usage) + &field
    }

    fn effect_of_missing_grant(&self, usage: &Usage) -> String {
        let used = usage.tools.iter().filter(|tool| tool.is_used && self.tools.contains(&tool.name));
        let used: Vec<_> = used.map(|tool| tool.name.as_str()).collect();
        let which = match used.len() {
            0 => return String::new(),
            count if count < self.tools.len() => listed(used, "and"),
            1 => "it".into(),
            _ => "them".into(),
        };
        format!(", and the page uses {which}, so it stays invalid until granted")
    }

    /// Returns the field in which the fault can be mended. A tool that no class grants has no single one.
    pub fn to_edit(&self) -> Option<ToEdit> {
        let in_class = |keys: &[&str]| {
            let name = self.first.class.as_ref()?.name.clone();
            Some(ToEdit { kind: NeighbourKind::Class, name, definition: 0, path: Path::of_keys(keys) })
        };
        match &self.first.problem {
            Problem::NotGranted => None,
            Problem::ClassLacksGrant => in_class(&["spec", "agentUI", "grantedTools"]),
            Problem::HooksNeverFilled => in_class(&["spec", "capabilities", "update_view"]),
            Problem::NotOffered { server: None } | Problem::ServerUnknown { .. } => in_class(&["spec", "mcpServers"]),
            Problem::NotOffered { server: Some(server) } => Some(in_server(&server.name, 0, &["spec", "tools"])),
            Problem::AppToolsDisabled(offer) => {
                Some(in_server(&offer.server.name, offer.definition, &["spec", "mcpUiAppTools", "enabled"]))
            }
            Problem::NotAppOnly(offer) => Some(in_tool(offer, &["visibility"])),
            Problem::AlwaysDenied(offer) => Some(in_tool(offer, &["deny", "effects", "destructive"])),
            Problem::NotReadOnly { offer, .. } if offer.tool.has_read_only_effects == Some(false) => {
                Some(in_tool(offer, &["effects", "readOnly"]))
            }
            Problem::NotReadOnly { offer, .. } => Some(in_tool(offer, &["permission", "stateImpact"])),
            Problem::ArgumentNotAllowed { offer, .. } => Some(in_tool(offer, &["args", "allowedFields"])),
        }
    }
}

fn in_server(name: &str, definition: usize, keys: &[&str]) -> ToEdit {
    ToEdit { kind: NeighbourKind::Server, name: name.to_owned(), definition, path: Path::of_keys(keys) }
}

fn in_tool(offer: &Offer, keys: &[&str]) -> ToEdit {
    let mut field = in_server(&offer.server.name, offer.definition, &["spec", "tools"]);
    field.path.0.push(Step::Index(offer.tool.index));
    field.path.0.extend(Path::of_keys(keys).0);
    field
}
