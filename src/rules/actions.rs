//! What an action must agree with elsewhere in the spec, and references to actions.

use super::{placeholders, tools};
use crate::catalog::spec::ACTION_KEYS;
use crate::finding::{Code, Findings};
use crate::page::{Action, Known, Page};
use crate::text::quoted;
use crate::value::Json;
use crate::value::syntax::is_tool_name;

pub fn agree_with_page(page: &Page, out: &mut Findings) -> Known<()> {
    page.each_action(|action| {
        let [tool, prompt, args] = action.source.fields(["tool", "prompt", "args"]);
        let _ = has_tool_or_prompt(page, action, out);
        inputs_are_not_parameters(page, action, out);
        placeholders::in_prompt(page, action, prompt, out);
        placeholders::in_args(page, Some(action), args, out);
        if let Some(name) = tool.as_str().filter(|name| is_tool_name(name)) {
            let _ = tools::is_listed(page, tool, name, out);
        }
    });
    Ok(())
}

fn has_tool_or_prompt<'a>(page: &Page<'a>, action: &Action<'a>, out: &mut Findings) -> Known<()> {
    let [tool, prompt, args] = action.source.fields(["tool", "prompt", "args"]);
    match (tool.as_str(), prompt.str_or_empty()) {
        (Some(tool), Some(prompt)) if !tool.is_empty() && !prompt.is_empty() => {
            out.add(Code::ToolOrPrompt, action.source, |finding| {
                finding.predicate("sets both tool and prompt").help("keep tool to call it, or prompt to ask the agent")
            });
        }
        (None, Some("")) if tool.is_null() => {
            page.crd_field(action.source, "tool", &ACTION_KEYS)?;
            page.crd_field(action.source, "prompt", &ACTION_KEYS)?;
            out.add(Code::ToolOrPrompt, action.source, |finding| {
                finding
                    .predicate("sets neither tool nor prompt")
                    .help("set tool to call one, or prompt to ask the agent")
            });
        }
        (None, Some(_)) if tool.is_null() && !args.is_null() => out.add(Code::ArgsOnPrompt, args, |finding| {
            finding.problem("a prompt action sends no args").help("remove them, and put values in the prompt as {name}")
        }),
        _ => {}
    }
    Ok(())
}

fn inputs_are_not_parameters(page: &Page, action: &Action, out: &mut Findings) {
    for (name, input) in action.inputs.iter() {
        let Some(control) = page.parameters.get(name).and_then(|drivers| page.control(drivers.first()?)) else {
            continue;
        };
        if control.is_in_fill {
            out.add(Code::InputIsParameter, control.written.props, |finding| {
                finding
                    .problem(format!("its parameter {} is also an input of an action", quoted(name)))
                    .help("give it another name")
            });
            continue;
        }
        out.add(Code::InputIsParameter, *input, |finding| {
            finding
                .problem(format!("the input {} is also a parameter that a control drives", quoted(name)))
                .help("rename it, or remove it to use the parameter")
                .related("the control", control.written.component)
        });
    }
}

pub fn exists(page: &Page, reference: Json, name: &str, out: &mut Findings) -> Known<()> {
    if page.actions.find(name)?.is_none() {
        out.add(Code::UnknownAction, reference, |finding| {
            finding
                .problem(format!("no action is named {}", quoted(name)))
                .guess(page.actions.names())
                .valid_names(page.actions.names(), "action")
                .choices(page.actions.names(), "declare it in spec.actions")
        });
    }
    Ok(())
}
