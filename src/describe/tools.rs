//! Describes each tool that a page asks for: whether it writes, and whether its arguments are limited.

use super::{Power, PowerKind, quote, quote_all};
use crate::bundle::{Bundle, Class, Lookup, Offer, Offers, Permission, Permissions, ResourceId};
use crate::page::Page;

const UNKNOWN: &str = "so it is not known whether it writes or what it takes";

pub fn powers(page: &Page, bundle: &Bundle) -> Vec<Power> {
    let mut powers = Vec::new();
    for tool in page.tools.names() {
        let texts = match &bundle.classes {
            Lookup::Found(classes) => classes.iter().flat_map(|class| under_class(tool, class, bundle)).collect(),
            _ => vec![format!("the page has no class here, {UNKNOWN}")],
        };
        powers.extend(texts.into_iter().map(|text| Power::new(PowerKind::Tool, format!("tool {}", quote(tool)), text)));
    }
    powers
}

fn under_class(tool: &str, class: &Class, bundle: &Bundle) -> Vec<String> {
    let texts = match bundle.offers(class, tool) {
        Offers::Found(offers) => offers.iter().map(|offer| what_it_does(offer, bundle)).collect(),
        Offers::NotOffered { .. } => vec!["no server of the class has it".into()],
        Offers::ServerAbsent(_) | Offers::Unknown(_) => vec![format!("its server is not known here, {UNKNOWN}")],
    };
    let grant = if class.grants(tool) == Some(false) { "; it is not granted" } else { "" };
    texts.into_iter().map(|text: String| text + grant).collect()
}

fn what_it_does(Offer { server, tool, .. }: &Offer, bundle: &Bundle) -> String {
    let hint = bundle.recording(&server.name).and_then(|recording| recording.tools.get(tool.name())?.read_only_hint);
    let effect = match tool.has_read_only_effects {
        Some(true) if hint == Some(false) => "is declared read-only, but its server says that it writes",
        Some(true) => "only reads",
        Some(false) => "writes",
        None => "may write",
    };
    let arguments = match &tool.allowed {
        _ if tool.takes_any_argument => "takes any arguments".into(),
        Some(names) if names.iter().next().is_none() => "takes no arguments".into(),
        Some(names) => format!("takes only {}", quote_all(names.iter(), "and")),
        None => "may take any arguments".into(),
    };
    let mut parts = vec![effect.to_owned(), arguments];
    parts.extend(tool.details.iter().flat_map(|details| limits(&details.permissions)));
    if tool.is_app_only == Some(false) || server.has_app_tools == Some(false) {
        parts.push("is closed to pages".into());
    }
    if tool.is_always_denied == Some(true) {
        parts.push("is always denied".into());
    }
    parts.push(format!("is {} of the server {}", quote(tool.name()), quote(&server.name)));
    parts.join("; ")
}

fn limits(permissions: &Permissions) -> Vec<String> {
    let mut limits = Vec::new();
    if !permissions.constraints.is_empty() {
        limits.push(format!("needs {}", quote_all(permissions.constraints.iter().map(|cel| cel.trim()), "and")));
    }
    for (when, permission) in &permissions.variants {
        limits.push(format!("when {}, {}", quote(when.trim()), who_may_call(permission)));
    }
    limits.push(who_may_call(&permissions.otherwise));
    limits
}

fn who_may_call(Permission { impact, name, resource_type, resource_id, .. }: &Permission) -> String {
    let who = format!("for those with {} on the {}", quote(name), quote(resource_type));
    let check = match resource_id {
        Some(ResourceId::Template(id)) => format!("{who} {}", quote(id.trim())),
        Some(ResourceId::Expression(source)) => format!("{who} given by the expression {}", quote(source.trim())),
        None => "with no check".into(),
    };
    format!("is {} {check}", quote(impact))
}
