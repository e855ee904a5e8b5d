//! Finds the first of many overrides whose patterns match a namespace, without trying them all.

use crate::value::Map;
use crate::value::syntax::MAX_LABEL;

/// Each pattern is filed under its start or its end, whichever is longer up to the nearest `*`.
#[derive(Debug, Clone, Default)]
pub struct NamespaceIndex<T> {
    values: Vec<T>,
    by_start: Map<String, Vec<Pattern>>,
    by_end: Map<String, Vec<Pattern>>,
}

#[derive(Debug, Clone)]
struct Pattern {
    text: String,
    /// This is the position of its value, and so its rank.
    position: usize,
}

impl<T> NamespaceIndex<T> {
    pub fn push(&mut self, patterns: &[&str], value: T) {
        for text in patterns {
            let (start, end) = (text.split('*').next().unwrap_or(text), text.rsplit('*').next().unwrap_or(text));
            let entry =
                if end.len() > start.len() { self.by_end.entry(end.into()) } else { self.by_start.entry(start.into()) };
            entry.or_default().push(Pattern { text: (*text).into(), position: self.values.len() });
        }
        self.values.push(value);
    }

    pub fn first_match(&self, namespace: &str) -> Option<&T> {
        if self.values.is_empty() || namespace.len() > MAX_LABEL {
            return None;
        }
        let halves = (0..=namespace.len()).filter_map(|length| namespace.split_at_checked(length));
        let candidates = halves.flat_map(|(start, end)| [self.by_start.get(start), self.by_end.get(end)]).flatten();
        let found = candidates.filter_map(|patterns| patterns.iter().find(|pattern| matches(&pattern.text, namespace)));
        self.values.get(found.map(|pattern| pattern.position).min()?)
    }
}

/// A `*` stands for any text, and for none.
fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let Some(inside) = name.strip_prefix(start).and_then(|name| name.strip_suffix(end)) else { return false };
    middle.split('*').try_fold(inside, |left, part| Some(left.split_once(part)?.1)).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns every text of up to four of these characters.
    fn texts(characters: &str) -> Vec<String> {
        let mut all = vec![String::new()];
        for index in 0.. {
            let start = all[index].clone();
            if start.len() == 4 {
                break;
            }
            all.extend(characters.chars().map(|next| format!("{start}{next}")));
        }
        all
    }

    #[test]
    fn the_index_finds_what_trying_each_pattern_as_a_regular_expression_finds() {
        let patterns = texts("ab*");
        let as_regex = |pattern: &String| regex_lite::Regex::new(&format!("^{}$", pattern.replace('*', ".*"))).unwrap();
        let expressions: Vec<_> = patterns.iter().map(as_regex).collect();
        for first in 0..patterns.len() {
            let mut index = NamespaceIndex::default();
            for (position, pattern) in patterns.iter().enumerate().skip(first).step_by(7) {
                index.push(&[pattern], position);
            }
            for name in texts("ab") {
                let wanted = (first..patterns.len()).step_by(7).find(|position| expressions[*position].is_match(&name));
                assert_eq!(index.first_match(&name).copied(), wanted, "{name}");
            }
        }
    }
}
