//! That an MCPServer says of its tools what the real server says.

use super::{Call, MAX_CAUSE};
use crate::bundle::{Offer, Offers, Recording};
use crate::finding::{Code, Draft, Findings, Guess};
use crate::page::Answer;
use crate::rules::bundle::fit::{Fit, in_tool};
use crate::text::{CHOICE_LIMIT, listed_up_to, one_line, quoted};
use crate::value::Set;

/// A session fails on any tool that the server lacks, even one that the page never uses.
pub fn has_every_tool(fit: &Fit, out: &mut Findings) {
    let is_whole_page = fit.source.is_some_and(|source| source.bindable.is_none());
    let mut reported = Set::default();
    for tool in fit.tools() {
        let is_unserved = |offer: &Offer| {
            let recording = fit.bundle.recording(&offer.server.name);
            recording.is_some_and(|recording| !recording.tools.contains_key(offer.tool.name()))
        };
        let Some(offer) = fit.under_classes(tool).iter().find_map(|under| under.if_all(is_unserved)) else { continue };
        let Some(recording) = fit.bundle.recording(&offer.server.name) else { continue };
        for under in fit.under_classes(tool) {
            if let Offers::Found(offers) = &under.offers {
                reported.extend(offers.iter().map(|offer| (offer.server.name.clone(), offer.tool.key.clone())));
            }
        }
        fit.add_dead_tools(Code::ToolNotServed, fit.at_tool(tool), &[tool], out, |finding| {
            word_unserved(finding, offer, &recording)
        });
    }

    let servers: Set<_> =
        fit.checked_classes.iter().filter(|_| is_whole_page).flat_map(|class| class.server_names()).collect();
    for name in servers {
        let Some(recording) = fit.bundle.recording(name) else { continue };
        let definitions = fit.bundle.server(name).found().unwrap_or_default();
        let [server] = &*definitions else { continue };
        for tool in server.tools.iter().filter(|tool| !recording.tools.contains_key(tool.name())) {
            if reported.insert((server.name.clone(), tool.key.clone())) {
                let offer = Offer { server: server.clone(), definition: 0, tool: tool.clone() };
                out.add(Code::ToolNotServed, fit.at_tools(), |finding| word_unserved(finding, &offer, &recording));
            }
        }
    }
}

fn word_unserved<'a, 's>(mut finding: Draft<'a, 's>, offer: &Offer, recording: &Recording) -> Draft<'a, 's> {
    let name = offer.tool.name();
    let field = in_tool(offer, &["name"]);
    if recording.past_first_page.contains(name) {
        return finding
            .caused_by(&field)
            .problem(format!(
                "the server lists {} only past its first page, which the platform never reads, so no session starts",
                quoted(name)
            ))
            .help(format!("have the server list it on the first page, or remove the tool with {field}"));
    }
    let names = recording.tools.keys().map(String::as_str);
    // A server often puts its own name before its tools, as in `git_log`.
    let with_prefix =
        names.clone().find(|served| served.strip_suffix(name).is_some_and(|start| start.ends_with(['_', '-', '.'])));
    let guess = with_prefix.map_or_else(|| finding.nearest(name, names.clone()), Guess::One);
    let finding = finding.caused_by(&field);
    let finding = finding.problem(format!("the real server has no tool {}, so no session starts", quoted(name)));
    match guess.question() {
        Some(question) => {
            finding.help(format!("{question} Change {field}, and the names that the page and its class use"))
        }
        None => finding.help(format!("remove the tool, or set {field} to {}", listed_up_to(names, "or", CHOICE_LIMIT))),
    }
}

pub fn agrees_on_read_only(fit: &Fit, tool: usize, offer: &Offer, out: &mut Findings) {
    let Some(recording) = fit.bundle.recording(&offer.server.name) else { return };
    let Some(served) = recording.tools.get(offer.tool.name()) else { return };
    let is_fill = fit.source.is_some_and(|source| source.bindable.is_some());
    if is_fill || offer.tool.has_read_only_effects != Some(true) || served.read_only_hint == Some(true) {
        return;
    }
    out.add(Code::ReadOnlyDisputed, fit.at_tool(tool), |finding| {
        let name = fit.quoted_tool(tool);
        let field = in_tool(offer, &["effects", "readOnly"]);
        let problem = match served.read_only_hint {
            Some(_) => {
                format!("the real server says that {name} is not read-only, so a binding likely writes on each load")
            }
            None => format!("the real server does not say that {name} is read-only, which it likely would if it were"),
        };
        finding.caused_by(&field).problem(problem).help(format!("if the tool changes anything, set {field} to false"))
    });
}

pub fn has_not_refused(call: &Call, out: &mut Findings) {
    let Some(recording) = call.fit.bundle.recording(&call.offer.server.name) else { return };
    let results = recording.results.get(call.offer.tool.name()).into_iter().flatten();
    for result in results.filter(|result| call.written.binding.is_some() && result.belongs_to(call.written.args())) {
        let Answer::Error(text) = &result.answer else { continue };
        return call.report(Code::CallRefused, call.written.source().into(), false, out, |finding| {
            let args = one_line(&result.args.root().to_value().to_string(), MAX_CAUSE);
            let text = one_line(text, MAX_CAUSE);
            finding
                .problem(format!("the real server refused {args} when it was recorded, so an error box shows: {text}"))
                .help("change the arguments, or run agentui record --results again if the cause has passed")
        });
    }
}
