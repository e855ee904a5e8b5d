//! That some server of each class has each of a page's tools.

use super::fit::{Fit, in_class, in_server, listed_classes};
use super::renames;
use crate::bundle::{Class, Offers, Server};
use crate::finding::{Code, Findings, Target, ToEdit};
use crate::text::{listed, quoted_up_to};
use crate::value::Set;
use crate::value::syntax::MAX_TOOL_NAME;

const SERVERS: [&str; 2] = ["spec", "mcpServers"];

pub fn are_offered(fit: &Fit, out: &mut Findings) {
    for tool in fit.tools().filter(|tool| fit.is_new(Code::ToolNotOffered, Target::tool(*tool))) {
        let lacking = fit.under_classes(tool).iter().filter_map(|under| match &under.offers {
            Offers::NotOffered { server } => Some((under.class, server.as_deref())),
            _ => None,
        });
        let Some((class, server)) = lacking.clone().next() else { continue };
        fit.add_dead_tools(Code::ToolNotOffered, fit.at_tool(tool), &[tool], out, |finding| {
            let classes = listed_classes(lacking.clone().map(|(class, _)| class), "or");
            let name = fit.quoted_tool(tool);
            let finding =
                finding.problem(format!("no server of AgentClass {classes} offers {name}, so every call of it fails"));
            let (field, otherwise) = match server {
                Some(server) => needs_tool(fit.usage.tool_name(tool), class, server),
                None => needs_prefix(class),
            };
            let fails_everywhere = lacking.clone().count() == fit.classes.count();
            renames::tool(finding.caused_by(&field), fit, tool, class, fails_everywhere, &otherwise)
        });
    }
}

/// Returns the field to edit and the advice, where a server has the prefix of a tool and lacks the tool.
fn needs_tool(tool: &str, class: &Class, server: &Server) -> (ToEdit, String) {
    // A server names its tools without the class's prefix.
    let own_names = class.servers.iter().filter_map(|entry| tool.strip_prefix(&*entry.prefix)?.strip_prefix('_'));
    let own_name = own_names.min_by_key(|name| name.len()).unwrap_or(tool);
    let field = in_server(&server.name, 0, &["spec", "tools"]);
    let help = format!("add a tool named {} to {field}", quoted_up_to(own_name, MAX_TOOL_NAME));
    (field, help)
}

/// Returns the field to edit and the advice, where a tool starts with none of a class's prefixes.
fn needs_prefix(class: &Class) -> (ToEdit, String) {
    let field = in_class(&class.name, &SERVERS);
    let prefixes: Set<_> = class.servers.iter().map(|entry| format!("{}_", entry.prefix)).collect();
    if prefixes.is_empty() {
        let help = format!("add its server to {field}");
        return (field, help);
    }
    let prefixes = listed(prefixes.iter().map(String::as_str), "or");
    let help = format!("start its name with {prefixes}, or add its server to {field}");
    (field, help)
}

pub fn servers_exist(fit: &Fit, out: &mut Findings) {
    // The answer to a write of a class or server has a line of its own for a server that is missing.
    if fit.before.is_some() {
        return;
    }
    let mut servers = Set::default();
    let mut tools = Set::default();
    let mut first_class = None;
    for tool in fit.tools() {
        for under in fit.under_classes(tool) {
            if let Offers::ServerAbsent(server) = &under.offers {
                servers.insert(server.as_str());
                tools.insert(tool);
                first_class.get_or_insert(under.class);
            }
        }
    }
    let Some(class) = first_class else { return };
    out.add(Code::ServerUnknown, fit.at_tools(), |finding| {
        let names = listed(servers.iter().copied(), "and");
        let (verb, them) = if servers.len() == 1 { ("was", "it") } else { ("were", "them") };
        let field = in_class(&class.name, &SERVERS);
        let finding = finding.caused_by(&field);
        if fit.is_in_cluster() {
            return finding
                .problem(format!("MCPServer {names} {verb} not found, so no session starts"))
                .help(format!("apply {them} too"));
        }
        finding
            .problem(format!("{} would come from MCPServer {names}, which {verb} not found", fit.listed_tools(&tools)))
            .help(format!(
                "correct the ref in {field}, give {them} with --bundle, or list {them} in --external-servers"
            ))
    });
}
