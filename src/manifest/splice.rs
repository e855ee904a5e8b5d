//! Turns an edit of an object into changes of its text, in the style that stands around it.
//!
//! Each function gives `None` for a layout in which it would lose a comment. What it does give is
//! still read back before it counts.

use serde_json::Value as Owned;

use super::layout::{Layout, Splice, entry_span, is_flow, is_in_flow, lines, reindent};
use crate::finding::{Change, Edit, Fix};
use crate::value::syntax::is_action_character;
use crate::value::yaml::{scalar, write};
use crate::value::{Document, Json, Span, Value};

impl Layout<'_> {
    pub fn splices(self, document: &Document, fix: &Fix) -> Option<Vec<Splice>> {
        let mut splices = Vec::new();
        for edit in fix.edits.iter() {
            splices.extend(self.splices_of_edit(document, edit)?);
        }
        Some(splices)
    }

    fn splices_of_edit(self, document: &Document, edit: &Edit) -> Option<Vec<Splice>> {
        let target = document.get(edit.target);
        match &edit.change {
            Change::Replace { value, .. }
                if self.has_tag(target) && !(target.as_str().is_some() && value.is_string()) =>
            {
                None
            }
            Change::Wrap(_) if self.has_tag(target) => None,
            Change::Replace { value, parts } => {
                self.replace_parts(target, parts).or_else(|| self.replace(target, value))
            }
            Change::Rename(key) => Some(vec![Splice::new(target.key().span()?, self.respell(target.key(), key)?)]),
            Change::Wrap(_) => self.wrap(target),
            Change::Append(items) => Some(vec![self.append(target, items)?]),
            Change::Insert(key, value) => {
                let entry = format!("{}: {}", self.spell(&(*key).into(), target), self.spell(value, target));
                // After the short entries at the top, where a reader looks first.
                let short = own_values(target).take_while(|value| value.is_scalar()).last();
                Some(vec![self.add_entry(target, short, &entry)?])
            }
            Change::Nest { keys, under, .. } => {
                let values: Vec<_> = keys.iter().map(|key| target.get(key)).collect();
                if is_flow(target) {
                    self.nest_in_flow(target, &values, under)
                } else {
                    self.nest_in_block(target, &values, under)
                }
            }
        }
    }

    /// Leaves the string's folds and escapes alone, unless one of them lies in a part.
    ///
    /// Each part starts at a brace, so it is found in the file by counting braces.
    fn replace_parts(self, string: Json, parts: &[(Span, String)]) -> Option<Vec<Splice>> {
        if parts.is_empty() {
            return None;
        }
        let text = string.as_str()?;
        let source = string.source()?;
        let start = string.span()?.start;
        if text.matches('{').count() != source.matches('{').count() {
            return None;
        }
        let mut braces = text.match_indices('{').zip(source.match_indices('{'));
        let mut splices = Vec::new();
        for (span, new) in parts {
            let (_, (offset, _)) = braces.find(|((in_text, _), _)| *in_text == span.start)?;
            let is_plain = new.chars().all(|character| is_action_character(character) || "{}".contains(character));
            if !is_plain || !source.get(offset..)?.starts_with(text.get(span.clone())?) {
                return None;
            }
            splices.push(Splice::new(start + offset..start + offset + span.len(), new));
        }
        Some(splices)
    }

    fn replace(self, old: Json, new: &Owned) -> Option<Vec<Splice>> {
        let span = old.span()?;
        let source = old.source()?;
        let text = match (old.value(), new.as_str()) {
            (Value::List, _) if old.has_items() => return self.unwrap(old),
            _ if source.starts_with(['|', '>']) && source.lines().next()?.contains('#') => return None,
            (Value::Null, _) => format!("{}{}", if span.is_empty() { " " } else { "" }, self.spell(new, old)),
            _ if new.is_array() || new.is_object() => self.spell(new, old),
            (Value::String(_), Some(text)) => self.respell(old, text)?,
            (_, Some(text)) => write::double_quoted(text),
            // What stood inside the quotes, so that 2.50 keeps its zero.
            (Value::String(text), None) if !self.wants_json(old) && matches!(scalar::resolve(text), Ok(Some(_))) => {
                text.to_owned()
            }
            (_, None) => new.to_string(),
        };
        Some(vec![Splice::new(span, text)])
    }

    /// Returns `text` with the quotes that `old` has.
    fn respell(self, old: Json, text: &str) -> Option<String> {
        Some(match old.source()?.as_bytes().first() {
            Some(b'"') => write::double_quoted(text),
            Some(b'\'') => write::single_quoted(text),
            _ => write::string(text, is_in_flow(old)),
        })
    }

    fn unwrap(self, list: Json) -> Option<Vec<Splice>> {
        let whole = list.span()?;
        let item = list.items().next()?.span()?;
        let (start, lead) = if is_flow(list) || !list.parent().is_object() {
            (whole.start, "")
        } else {
            (list.key().span()?.end, ": ")
        };
        [(start..item.start, lead), (item.end..whole.end, "")]
            .into_iter()
            .map(|(span, text)| self.over_punctuation(span, text))
            .collect()
    }

    fn wrap(self, value: Json) -> Option<Vec<Splice>> {
        let span = value.span()?;
        let source = value.source()?;
        if value.is_object() && !is_flow(value) {
            let mut splices = Vec::new();
            let mut offset = span.start;
            for line in lines(source) {
                if offset == span.start {
                    splices.push(Splice::insert(offset, "- "));
                } else if !line.starts_with(['\n', '\r']) {
                    splices.push(Splice::insert(offset, "  "));
                }
                offset += line.len();
            }
            return Some(splices);
        }
        Some(vec![Splice::new(span, format!("[{}]", self.in_flow(value)?))])
    }

    /// The value's text as it can stand inside brackets.
    fn in_flow(self, value: Json) -> Option<String> {
        let source = value.source()?;
        match value.as_str() {
            _ if is_flow(value) || source.starts_with(['"', '\'']) => Some(source.to_owned()),
            Some(text) if !source.starts_with(['|', '>']) => Some(write::string(text, true)),
            None if value.is_scalar() => Some(source.to_owned()),
            _ => (!source.contains('#')).then(|| write::inline(&value.to_value(), true, false)),
        }
    }

    fn append(self, list: Json, items: &[String]) -> Option<Splice> {
        let items: Vec<_> = items.iter().map(|item| self.spell(&item.as_str().into(), list)).collect();
        let Some(last) = list.last_member() else {
            return Some(Splice::insert(list.span()?.start + 1, items.join(", ")));
        };
        let last = last.span()?;
        let (offset, separator) = if is_flow(list) {
            (last.end, self.separator(last.start))
        } else {
            (self.line_end(last.end), [self.newline, &self.margin(list.span()?.start), "- "].concat())
        };
        Some(Splice::insert(offset, separator.clone() + &items.join(&separator)))
    }

    /// Returns what goes before a member of a flow collection, to follow the one that starts at `previous`.
    fn separator(self, previous: usize) -> String {
        self.indentation(previous).map_or(", ".into(), |margin| format!(",{}{margin}", self.newline))
    }

    /// Adds an entry after the one whose value is `after`, or else after the last.
    fn add_entry(self, object: Json, after: Option<Json>, entry: &str) -> Option<Splice> {
        let Some(after) = after.or_else(|| own_values(object).last()) else {
            return Some(Splice::insert(object.span()?.start + 1, entry));
        };
        let after = entry_span(after)?;
        Some(if is_flow(object) {
            Splice::insert(after.end, self.separator(after.start) + entry)
        } else {
            Splice::insert(self.line_end(after.end), [self.newline, &self.margin(after.start), entry].concat())
        })
    }

    fn nest_in_flow(self, node: Json, values: &[Json], under: &str) -> Option<Vec<Splice>> {
        let entries = values.iter().map(|value| Some(self.slice(entry_span(*value)?)));
        let entries = entries.collect::<Option<Vec<_>>>()?.join(", ");
        let holder = node.get(under);
        let (placed, removed) = match holder.value() {
            Value::Object => (vec![self.add_entry(holder, None, &entries)?], values),
            _ if holder.is_present() => {
                let space = if holder.span()?.is_empty() { " " } else { "" };
                (vec![Splice::new(holder.span()?, format!("{space}{{{entries}}}"))], values)
            }
            _ => {
                let (first, others) = values.split_first()?;
                (
                    vec![Splice::new(
                        entry_span(*first)?,
                        format!("{}: {{{entries}}}", self.spell(&under.into(), node)),
                    )],
                    others,
                )
            }
        };
        Some([placed, self.remove_from_flow(node, removed)?].concat())
    }

    /// Removes entries, each with the comma before it, or with the one after it while no entry stands before.
    pub fn remove_from_flow(self, object: Json, removed: &[Json]) -> Option<Vec<Splice>> {
        let entries: Vec<_> =
            own_values(object).map(|value| Some((value.id(), entry_span(value)?))).collect::<Option<_>>()?;
        let mut splices = Vec::new();
        let mut follows_kept = false;
        for (index, (id, span)) in entries.iter().enumerate() {
            if removed.iter().all(|value| value.id() != *id) {
                follows_kept = true;
                continue;
            }
            let comma = if follows_kept {
                entries.get(index - 1)?.1.end..span.start
            } else {
                span.end..entries.get(index + 1)?.1.start
            };
            splices.extend([self.over_punctuation(comma, "")?, Splice::new(span.clone(), "")]);
        }
        Some(splices)
    }

    fn nest_in_block(self, node: Json, values: &[Json], under: &str) -> Option<Vec<Splice>> {
        let holder = node.get(under);
        if is_flow(holder) {
            let entry = |value: &Json| Some(format!("{}: {}", value.key().source()?, self.in_flow(*value)?));
            let entries = values.iter().map(entry).collect::<Option<Vec<_>>>()?.join(", ");
            let removals = values.iter().map(|value| self.remove_from_block(*value, false));
            return removals.chain([self.add_entry(holder, None, &entries)]).collect();
        }
        let old = self.margin(node.span()?.start);
        let new = if holder.is_object() { self.margin(holder.span()?.start) } else { format!("{old}  ") };
        let mut lines = String::new();
        for span in values.iter().map(|value| entry_span(*value)) {
            let span = span?;
            lines.extend([self.newline, &new, &reindent(self.slice(span.start..self.line_end(span.end)), &old, &new)]);
        }
        let (mut splices, removed) = if holder.is_present() {
            let span = holder.span()?;
            let null = holder.is_null().then(|| Splice::new(span.clone(), ""));
            (null.into_iter().chain([Splice::insert(self.line_end(span.end), lines)]).collect(), values)
        } else {
            let (first, others) = values.split_first()?;
            let span = entry_span(*first)?;
            (vec![Splice::new(span.start..self.line_end(span.end), format!("{under}:{lines}"))], others)
        };
        splices.extend(removed.iter().map(|value| self.remove_from_block(*value, true)).collect::<Option<Vec<_>>>()?);
        Some(splices)
    }

    /// Removes an entry. With `takes_comment`, a comment at the end of its line goes too, to be written elsewhere.
    pub fn remove_from_block(self, value: Json, takes_comment: bool) -> Option<Splice> {
        let entry = entry_span(value)?;
        let end = self.line_end(entry.end);
        let rest = self.slice(entry.end..end).trim_start();
        let later = self.slice(end..self.text.len()).trim_start();
        let span = if !rest.is_empty() && !takes_comment {
            entry.start..end - rest.len()
        } else if self.indentation(entry.start).is_some() {
            self.line_start(entry.start).checked_sub(self.newline.len())?..end
        } else {
            // It follows a dash, and the next entry takes its place there.
            entry.start..if later.starts_with('#') { end } else { self.text.len() - later.len() }
        };
        Some(Splice::new(span, ""))
    }

    /// Replaces the text between two values. Returns `None` if it holds a comment, which would be lost.
    fn over_punctuation(self, span: Span, text: &str) -> Option<Splice> {
        (!self.slice(span.clone()).contains('#')).then(|| Splice::new(span, text))
    }
}

/// Returns the values that no merge key brought.
fn own_values(object: Json<'_>) -> impl Iterator<Item = Json<'_>> {
    object.entries().map(|(_, value)| value).filter(|value| !value.key().is_shared())
}
