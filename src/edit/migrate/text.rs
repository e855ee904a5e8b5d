//! Writes a view where slots stood, around the text of their defaults and with all their comments.

use std::iter::once;

use super::hook_props::hook_props;
use crate::catalog::{HOOK, STACK};
use crate::manifest::layout::{Layout, Splice, entry_span, is_flow, is_in_flow, lines, reindent};
use crate::page::{Form, Node};
use crate::value::yaml::write;
use crate::value::{Json, Span};

const STEP: &str = "  ";

/// `stack` is the root that the slots are compiled into.
pub fn rewrite(layout: Layout, stack: Node) -> Option<Vec<Splice>> {
    let slots = stack.source;
    let spec = stack.source.parent();
    let mut span = entry_span(slots)?;
    let is_flow_style = is_in_flow(slots);
    if !is_flow_style {
        span.end = layout.line_end(span.end);
    }
    let is_one_line = is_flow_style && !layout.slice(span.clone()).contains(['\n', '\r']);
    let margin = if is_one_line {
        // The line may be the whole file, so its start is not looked for.
        String::new()
    } else if is_flow(spec) {
        let line = layout.slice(layout.line_start(span.start)..span.start);
        line.get(..line.len() - line.trim_start().len())?.into()
    } else {
        layout.margin(span.start)
    };
    let mut writer = Writer {
        layout,
        as_json: layout.wants_json(spec),
        is_one_line,
        // Lists keep to the file's habit of indenting their dashes or not.
        dash_step: if layout.indentation(slots.span()?.start) == Some(&margin) { "" } else { STEP },
        comments: comments(layout, stack, &span)?,
        region: span.clone(),
        puts_component_last: !is_flow_style && would_join_block_text(layout, stack, &span),
        out: String::new(),
    };
    writer.out = writer.word("view") + ":";
    if is_flow_style {
        writer.out += " ";
        writer.flow(stack, &margin)?;
    } else {
        writer.line(&format!("{margin}{STEP}"), "");
        writer.block(stack, &format!("{margin}{STEP}"))?;
    }
    let mut splices = vec![Splice::new(span, writer.out)];
    let null_view = spec.get("view");
    if null_view.is_present() && is_flow(spec) {
        splices.extend(layout.remove_from_flow(spec, &[null_view])?);
    } else if null_view.is_present() {
        splices.push(layout.remove_from_block(null_view, false)?);
    }
    Some(splices)
}

/// Whether the view would end in a block of text that takes in the blank lines or comments after the slots.
///
/// Until now, a later key of its slot kept them apart.
fn would_join_block_text(layout: Layout, stack: Node, region: &Span) -> bool {
    let Some(last) = stack.descendants().last().filter(|node| node.form == Form::Written) else { return false };
    let default = std::iter::successors(Some(last), |node| node.parent()).take_while(|node| node.form == Form::Written);
    let Some(text) = default.last().and_then(|node| node.source.descendants().last()) else { return false };
    let is_block = text.source().is_some_and(|source| source.starts_with(['|', '>']));
    let was_followed = text.span().is_some_and(|span| layout.line_end(span.end) < region.end);
    let next_line = lines(layout.slice(region.end..layout.text.len())).nth(1).map(str::trim);
    is_block && was_followed && next_line.is_some_and(|line| line.is_empty() || line.starts_with('#'))
}

struct Writer<'a> {
    layout: Layout<'a>,
    as_json: bool,
    is_one_line: bool,
    dash_step: &'static str,
    /// The comments that are not written yet wait here, last first.
    comments: Vec<Span>,
    region: Span,
    puts_component_last: bool,
    out: String,
}

impl Writer<'_> {
    fn word(&self, text: &str) -> String {
        write::inline(&text.into(), true, self.as_json)
    }

    fn line(&mut self, margin: &str, text: &str) {
        if self.is_one_line {
            self.out.extend([if self.out.ends_with(',') { " " } else { "" }, text])
        } else {
            self.out.extend([self.layout.newline, margin, text])
        }
    }

    fn comments_before(&mut self, offset: usize, margin: &str) {
        while let Some(comment) = self.comments.pop_if(|comment| comment.start < offset) {
            self.line(margin, self.layout.slice(comment));
        }
    }

    /// Writes the comments that stood before a child's slot, or in it.
    fn comments_of(&mut self, child: Node, margin: &str) -> Option<()> {
        let slot = if child.form == Form::Written { child.source.parent() } else { child.source };
        if self.comments.is_empty() {
            return Some(());
        }
        self.comments_before(self.layout.line_end(slot.span()?.end), margin);
        Some(())
    }

    /// The node's first line continues the current one.
    fn block(&mut self, node: Node, margin: &str) -> Option<()> {
        match node.form {
            Form::Written => return self.write_default(node.source, margin, false),
            Form::SlotsRoot if self.puts_component_last => self.out += "children:",
            Form::SlotsRoot => self.out += &format!("component: {STACK}"),
            Form::SlotHook => {
                self.out += &format!("component: {HOOK}");
                self.line(margin, "props:");
                for (key, value) in hook_props(node).as_object()? {
                    self.line(margin, &format!("{STEP}{key}: {}", write::inline(value, false, false)));
                }
            }
        }
        let is_component_last = node.form == Form::SlotsRoot && self.puts_component_last;
        match node.children().next() {
            _ if is_component_last => {}
            Some(_) => self.line(margin, "children:"),
            None if node.form == Form::SlotsRoot => self.line(margin, "children: []"),
            None => {}
        }
        let dash = format!("{margin}{}", self.dash_step);
        for child in node.children() {
            self.comments_of(child, &dash)?;
            self.line(&dash, "- ");
            self.block(child, &format!("{dash}{STEP}"))?;
        }
        if node.form == Form::SlotsRoot {
            self.comments_before(usize::MAX, &dash);
        }
        if is_component_last {
            self.line(margin, &format!("component: {STACK}"));
        }
        Some(())
    }

    fn flow(&mut self, node: Node, margin: &str) -> Option<()> {
        let inner = format!("{margin}{STEP}");
        let innermost = format!("{margin}{STEP}{STEP}");
        if node.form == Form::Written {
            return self.write_default(node.source, margin, true);
        }
        let is_root = node.form == Form::SlotsRoot;
        self.out += "{";
        self.line(&inner, &format!("{}: {}", self.word("component"), self.word(if is_root { STACK } else { HOOK })));
        if !is_root {
            self.out += ",";
            self.line(
                &inner,
                &format!("{}: {}", self.word("props"), write::inline(&hook_props(node), true, self.as_json)),
            );
        }
        if is_root || node.children().next().is_some() {
            self.out += ",";
            self.line(&inner, &format!("{}: [", self.word("children")));
            for (index, child) in node.children().enumerate() {
                self.out += if index > 0 { "," } else { "" };
                self.comments_of(child, &innermost)?;
                self.line(&innermost, "");
                self.flow(child, &innermost)?;
            }
            if is_root {
                self.comments_before(usize::MAX, &innermost);
            }
            self.line(&inner, "]");
        }
        self.line(margin, "}");
        Some(())
    }

    /// Copies a default's text, or writes it out if an alias or merge key brought it from elsewhere.
    fn write_default(&mut self, value: Json, margin: &str, is_in_brackets: bool) -> Option<()> {
        let Some(span) = copied_span(self.layout, value, &self.region) else {
            self.out += &write::inline(&value.to_value(), true, self.as_json);
            return Some(());
        };
        let is_block = !is_flow(value) && !value.source()?.starts_with('*');
        let lead = self.layout.slice(value.key().span()?.end..span.start);
        let words = lead.lines().flat_map(|line| line.split('#').next()).flat_map(str::split_whitespace);
        for anchor_or_tag in words.filter(|word| word.starts_with(['&', '!'])) {
            self.out += anchor_or_tag;
            if is_block && !is_in_brackets { self.line(margin, "") } else { self.out += " " }
        }
        if !self.layout.slice(span.clone()).contains('\n') {
            self.out += self.layout.slice(span);
            return Some(());
        }
        let old = self.layout.margin(if is_block { span.start } else { value.key().span()?.start });
        let old = if is_block { &old } else { self.layout.indentation(value.key().span()?.start).unwrap_or(&old) };
        self.out += &reindent(self.layout.slice(span), old, margin);
        Some(())
    }
}

/// A default's text, with a comment at the end of its last line. `None` if it does not stand in its slot.
fn copied_span(layout: Layout, value: Json, region: &Span) -> Option<Span> {
    let span = value.span()?;
    let slot = value.parent().span()?;
    let is_in_place = [region, &slot].iter().all(|outer| outer.start <= span.start && span.end <= outer.end);
    is_in_place.then(|| span.start..if is_in_flow(value.parent()) { span.end } else { layout.line_end(span.end) })
}

/// The comments of `region` that stand outside the defaults, last first.
fn comments(layout: Layout, stack: Node, region: &Span) -> Option<Vec<Span>> {
    let mut opaque = Vec::new();
    for (key, value) in stack.source.items().flat_map(Json::entries) {
        let span = if key == "default" && value.is_object() {
            copied_span(layout, value, region)
        } else if value.source()?.starts_with(['|', '>']) {
            // The header of a block of text may have a comment after it.
            value.span().map(|span| layout.line_end(span.start).min(span.end)..span.end)
        } else {
            value.span()
        };
        opaque.extend(span.filter(|span| region.contains(&span.start)));
    }
    opaque.sort_by_key(|span| span.start);
    let mut comments = Vec::new();
    let mut offset = region.start;
    for span in opaque.into_iter().chain(once(region.end..region.end)) {
        while let Some(hash) = layout.slice(offset..span.start).find('#') {
            comments.push(offset + hash..layout.line_end(offset + hash));
            offset = comments.last()?.end;
        }
        offset = offset.max(span.end);
    }
    comments.reverse();
    Some(comments)
}
