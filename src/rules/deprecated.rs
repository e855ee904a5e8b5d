//! Components and props that a catalog file has marked as deprecated.

use crate::catalog::Prop;
use crate::catalog::describe::instead;
use crate::finding::{Code, Findings};
use crate::page::{AlreadyReported, Known, Node};
use crate::text::quoted;
use crate::value::Json;

pub fn component_and_bound_props(node: Node, out: &mut Findings) -> Known<()> {
    let component = node.component.ok_or(AlreadyReported)?;
    if let Some(successor) = &component.successor {
        out.add(Code::Deprecated, node.written.component, |finding| {
            finding.problem(format!("the component {} is deprecated", quoted(&component.name))).help(instead(successor))
        });
    }
    for binding in node.bindings() {
        // A prop that also has a value has been reported there.
        if let Some(described) = component.props.get(binding.prop)
            && described.successor.is_some()
            && node.written.props.get(binding.prop).is_null()
        {
            prop(described, binding.written, out);
        }
    }
    Ok(())
}

/// `value` is that of the entry which sets or binds the prop.
pub fn prop(described: &Prop, value: Json, out: &mut Findings) {
    if let Some(successor) = &described.successor
        && !value.is_null()
    {
        out.add(Code::Deprecated, value.at_key(), |finding| {
            let name = quoted(value.key().as_str().unwrap_or_default());
            finding.problem(format!("the prop {name} is deprecated")).help(instead(successor))
        });
    }
}
