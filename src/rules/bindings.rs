//! That a binding is for a bindable prop, and says what to read.

use super::{actions, placeholders, tools, types};
use crate::catalog::Expected;
use crate::catalog::spec::{BINDING_KEYS, SOURCES};
use crate::finding::{Advice, Code, Findings};
use crate::page::{AlreadyReported, Binding, Known, Node, Origin, Page, Source};
use crate::text::{listed, quoted};
use crate::value::syntax::selector_fault;

pub fn are_sound(node: Node, out: &mut Findings) -> Known<()> {
    if node.page.origin == Origin::Fragment && node.bindings().next().is_some() {
        out.add(Code::UnknownField, node.written.bindings.at_key(), |finding| {
            finding
                .problem("bindings need a page to be checked against, and there is none")
                .help("give the values in props")
        });
        return Ok(());
    }
    for binding in node.bindings() {
        if let Some(component) = node.component
            && !binding.is_bindable
        {
            out.add(Code::NotBindable, binding.written.at_key(), |finding| {
                let bindable =
                    component.props.iter().filter(|(_, prop)| prop.is_bindable).map(|(name, _)| name.as_str());
                let finding =
                    finding.problem(format!("{} is not a bindable prop of {}", quoted(binding.prop), component.name));
                if component.props.contains_key(binding.prop) {
                    finding.choices(bindable, "set it under props")
                } else {
                    finding.guess_or(bindable, "remove it")
                }
            });
        }
        if types::expect(binding.written, Expected::Object, out) {
            types::known_keys(binding.written, &BINDING_KEYS, "a binding", out);
            let _ = has_source(binding, out);
            let _ = has_reference(node.page, binding, out);
            has_sound_args(node.page, binding, out);
            has_sound_selector(binding, out);
        }
    }
    Ok(())
}

fn has_source(binding: Binding, out: &mut Findings) -> Known<()> {
    if binding.source.str_or_empty() != Some("") {
        types::word(binding.source, &SOURCES, "a source", out);
    } else {
        binding.field("source")?;
        out.add(Code::MissingValue, binding.written.at("source"), |finding| {
            finding.problem("the binding has no source").help(format!("set it to {}", listed(SOURCES, "or")))
        });
    }
    Ok(())
}

fn has_reference(page: &Page, binding: Binding, out: &mut Findings) -> Known<()> {
    let name = types::string(binding.reference, out).ok_or(AlreadyReported)?;
    if name.is_empty() {
        binding.field("ref")?;
        out.add(Code::MissingValue, binding.written.at("ref"), |finding| {
            finding.problem("the binding has no ref").help("name the tool, memory, artifact or action to read")
        });
        return Ok(());
    }
    match binding.reads? {
        Source::Tool => tools::is_listed(page, binding.reference, name, out),
        Source::Action => actions::exists(page, binding.reference, name, out),
        Source::Memory | Source::Artifact => Ok(()),
    }
}

fn has_sound_args(page: &Page, binding: Binding, out: &mut Findings) {
    if binding.args.is_present() && binding.reads == Ok(Source::Action) {
        return out.add(Code::ActionBindingArgs, binding.args, |finding| {
            finding.problem("a binding to an action takes no args").advise(Advice::MoveArgsToAction)
        });
    }
    placeholders::in_args(page, None, binding.args, out);
}

fn has_sound_selector(binding: Binding, out: &mut Findings) {
    if let Some(selector) = types::string(binding.select, out)
        && let Some(fault) = selector_fault(selector)
    {
        out.add(Code::InvalidSelector, binding.select, |finding| {
            finding
                .problem(format!("{} {fault}", quoted(selector)))
                .help("write keys joined by \".\", with \"[]\" after a list, such as \"items[].name\"")
        });
    }
}
