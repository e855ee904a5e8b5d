//! Checks that each `{"$param": name}` in arguments, and each `{name}` in a prompt, names a parameter or an input.
//!
//! A finding keeps the first help that it gets, so help is offered from the best to the last resort.

use std::cell::{LazyCell, OnceCell};

use crate::catalog::spec::PARAM;
use crate::finding::{CaseIndex, Code, Draft, Edit, Findings, Fix, Guess, Identity};
use crate::page::{Action, Page, Placeholder, placeholders};
use crate::text::quoted;
use crate::value::syntax::{Braces, is_action_name, looks_unrendered, placed_braces};
use crate::value::{Json, Map, Span};

/// `action` is `None` in a binding, where only parameters can be named.
pub fn in_args(page: &Page, action: Option<&Action>, args: Json, out: &mut Findings) {
    let names = LazyCell::new(|| Names::of(page, action));
    for Placeholder { source, name } in placeholders(args) {
        match name {
            Some(name) if page.resolves(action, name) == Ok(false) => {
                out.add(Code::UnknownParameter, source, |finding| {
                    let mut finding = names.problem(finding, name, looks_unrendered(name));
                    let guess = names.nearest(&mut finding, name);
                    let finding = finding.offer(guess, |near| [Edit::replace(source.get(PARAM), near.into())]);
                    names.add_fallback_help(finding, name)
                })
            }
            Some(_) => {}
            None => out.add(Code::NotAPlaceholder, source, |finding| {
                finding
                    .problem("this is not a placeholder, so it is sent as it stands")
                    .help("make \"$param\" the only key, with a string as its value")
            }),
        }
    }
}

pub fn in_prompt(page: &Page, action: &Action, prompt: Json, out: &mut Findings) {
    let text = prompt.as_str().unwrap_or_default();
    let mut faulty = Map::<Braces, Vec<Span>>::default();
    for (braces, span) in placed_braces(text) {
        let is_faulty = match braces {
            Braces::Placeholder(name) => page.resolves(Some(action), name) == Ok(false),
            Braces::Doubled(_) => true,
        };
        if is_faulty {
            faulty.entry(braces).or_default().push(span);
        }
    }
    let names = LazyCell::new(|| Names::of(page, Some(action)));
    let fixes = OnceCell::new();
    for (braces, spans) in &faulty {
        let code = if matches!(braces, Braces::Doubled(_)) { Code::DoubleBraces } else { Code::UnknownParameter };
        let (Braces::Placeholder(name) | Braces::Doubled(name)) = braces;
        out.add_about(code, prompt, Identity::Name(name), |finding| {
            let mut finding = match *braces {
                Braces::Placeholder(name) => unknown_in_prompt(finding, &names, name, is_for_a_template(text, spans)),
                Braces::Doubled(name) => doubled(finding, &names, name),
            };
            let (help, fix_kind) = match (names.meant(&mut finding, *braces), braces) {
                (Guess::One(_), Braces::Doubled(_)) => {
                    ("use single braces, or render the file first if this is for a template".into(), FixKind::Guess)
                }
                (guess @ Guess::One(near), Braces::Placeholder(name)) => {
                    (guess.question().unwrap_or_default(), FixKind::of(name, near))
                }
                (guess, Braces::Placeholder(name)) => {
                    return names.add_fallback_help(finding.offer(guess, |_| None), name);
                }
                (_, Braces::Doubled(_)) => return finding,
            };
            if finding.wants_fix() {
                fixes.get_or_init(|| prompt_fixes(&mut finding, &names, prompt, &faulty));
            }
            finding.shared_fix(help, || fixes.get()?.get(&fix_kind).cloned())
        });
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum FixKind {
    LetterCase,
    Guess,
}

impl FixKind {
    fn of(written: &str, near: &str) -> FixKind {
        if written.eq_ignore_ascii_case(near) { FixKind::LetterCase } else { FixKind::Guess }
    }
}

/// Returns one fix of each [`FixKind`] for the whole prompt. A fix for each name would copy the prompt for each.
fn prompt_fixes(
    finding: &mut Draft,
    names: &Names,
    prompt: Json,
    faulty: &Map<Braces, Vec<Span>>,
) -> Map<FixKind, Fix> {
    let text = prompt.as_str().unwrap_or_default();
    let mut parts = Map::<FixKind, Vec<(Span, String)>>::default();
    for (braces, spans) in faulty.iter().filter(|(_, spans)| !is_for_a_template(text, spans)) {
        let Guess::One(near) = names.meant(finding, *braces) else { continue };
        let kind = if let Braces::Placeholder(name) = braces { FixKind::of(name, near) } else { FixKind::Guess };
        parts.entry(kind).or_default().extend(spans.iter().map(|span| (span.clone(), format!("{{{near}}}"))));
    }
    let mut fixes = Map::default();
    for (kind, mut parts) in parts {
        parts.sort_by_key(|(span, _)| span.start);
        if let Some(fix) = Fix::new(prompt.into(), Edit::replace_parts(prompt, parts)) {
            fixes.insert(kind, fix);
        }
    }
    fixes
}

/// Whether some of these braces belong to `${NAME}` or `{% … %}`, which are for another tool to fill in.
fn is_for_a_template(prompt: &str, spans: &[Span]) -> bool {
    spans
        .iter()
        .filter_map(|span| prompt.split_at_checked(span.start))
        .any(|(before, rest)| before.ends_with('$') || rest.starts_with("{%"))
}

fn unknown_in_prompt<'a, 's>(finding: Draft<'a, 's>, names: &Names, name: &str, is_template: bool) -> Draft<'a, 's> {
    let finding = names.problem(finding, name, is_template);
    if is_action_name(name.trim()) {
        finding
    } else {
        finding.help("text between \"{\" and \"}\" is a placeholder, so reword it without the braces")
    }
}

fn doubled<'a, 's>(finding: Draft<'a, 's>, names: &Names, name: &str) -> Draft<'a, 's> {
    let shown = quoted(name);
    let is_known = names.page.resolves(names.action, name.trim()) != Ok(false);
    if is_known && name.trim() == name {
        return finding
            .problem(format!("{shown} is in double braces, so the agent gets its value with braces around it"));
    }
    let finding = finding.problem(format!("{shown} in double braces is sent as it stands"));
    if is_known {
        return finding;
    }
    finding.help(
        "to fill in a value, use single braces around a parameter or an input of this action; \
         if this is for a template, render the file first",
    )
}

/// The names that a placeholder may hold in one action or binding.
struct Names<'p> {
    page: &'p Page<'p>,
    action: Option<&'p Action<'p>>,
    inputs: CaseIndex<'p>,
}

impl<'p> Names<'p> {
    fn of(page: &'p Page<'p>, action: Option<&'p Action<'p>>) -> Self {
        Names { page, action, inputs: CaseIndex::of(action.into_iter().flat_map(|action| action.inputs.names())) }
    }

    fn problem<'a, 's>(&self, finding: Draft<'a, 's>, name: &str, is_template: bool) -> Draft<'a, 's> {
        let finding = finding.problem(match self.action {
            Some(_) => format!("{} is neither an input of this action nor driven by a control", quoted(name)),
            None => format!("no control drives {}", quoted(name)),
        });
        let finding = if is_template { finding.render_first() } else { finding };
        match self.range_keys(name) {
            Some([from, to]) => finding.help(format!("the date range gives {} and {}", quoted(&from), quoted(&to))),
            None => finding,
        }
    }

    /// Returns the two keys of the date range that has this name, if there is one.
    fn range_keys(&self, name: &str) -> Option<[String; 2]> {
        let keys = [".from", ".to"].map(|suffix| format!("{name}{suffix}"));
        keys.iter().all(|key| self.page.parameters.get(key).is_some()).then_some(keys)
    }

    fn nearest(&self, finding: &mut Draft, name: &str) -> Guess<'p> {
        finding.nearest(name.trim(), self.inputs.candidates(name.trim()).chain(self.page.parameters.names()))
    }

    /// Returns the name that braces in a prompt should hold.
    fn meant<'n>(&self, finding: &mut Draft, braces: Braces<'n>) -> Guess<'n>
    where
        'p: 'n,
    {
        match braces {
            Braces::Doubled(name) if self.page.resolves(self.action, name.trim()) != Ok(false) => {
                Guess::One(name.trim())
            }
            Braces::Placeholder(name) if is_action_name(name.trim()) && self.range_keys(name).is_none() => {
                self.nearest(finding, name)
            }
            _ => Guess::None,
        }
    }

    fn add_fallback_help<'a, 's>(&self, mut finding: Draft<'a, 's>, name: &str) -> Draft<'a, 's> {
        // The control that was meant may have an error, and so not count yet.
        let hidden = finding.nearest(name.trim(), self.page.unread.iter().copied());
        let names = self.inputs.names().chain(self.page.parameters.names());
        let otherwise =
            if self.action.is_some() { "add it to the action's inputs" } else { "add a control with that param" };
        finding.offer(hidden, |_| None).valid_names(names.clone(), "parameter").choices(names, otherwise)
    }
}
