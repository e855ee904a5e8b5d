//! Which warnings an operator has made deny, and which stay silent.

use crate::finding::suggest::question;
use crate::finding::{Code, Group, Severity};
use crate::text::quoted;

#[derive(Debug, Clone, Default)]
pub struct Levels {
    denied: Names,
    allowed: Names,
}

/// The codes and groups of one `deny` or `allow` list.
#[derive(Debug, Clone, Default)]
struct Names {
    codes: Vec<Code>,
    groups: Vec<Group>,
}

/// A name that `deny` or `allow` cannot have.
#[derive(Debug)]
pub struct WrongName {
    pub problem: String,
    pub help: String,
}

impl Levels {
    /// Reads two lists, in which each name is that of a code or a group.
    pub fn new(deny: &[String], allow: &[String]) -> Result<Levels, WrongName> {
        if let Some(both) = deny.iter().find(|name| allow.contains(name)) {
            let problem = format!("{} is both denied and allowed", quoted(both));
            return Err(WrongName { problem, help: "keep one".into() });
        }
        Ok(Levels { denied: Names::read(deny)?, allowed: Names::read(allow)? })
    }

    /// Returns a code's severity, or `None` if it is silenced. A code's own name beats that of its group.
    pub fn severity(&self, code: Code) -> Option<Severity> {
        if self.allowed.codes.contains(&code) {
            None
        } else if self.denied.codes.contains(&code) || self.denied.has_group_of(code) {
            Some(Severity::Error)
        } else if self.allowed.has_group_of(code) {
            None
        } else {
            Some(code.severity())
        }
    }

    /// Returns every name that `--deny` and `--allow` take.
    pub fn names() -> impl Iterator<Item = &'static str> + Clone {
        let codes = Code::ALL.iter().filter(|code| code.has_level());
        Group::ALL.map(Group::as_str).into_iter().chain(codes.map(|code| code.as_str()))
    }
}

impl Names {
    fn read(written: &[String]) -> Result<Names, WrongName> {
        let mut names = Names::default();
        for name in written {
            match Group::named(name) {
                Some(group) => names.groups.push(group),
                None => names.codes.push(code_with_level(name)?),
            }
        }
        Ok(names)
    }

    fn has_group_of(&self, code: Code) -> bool {
        code.group().is_some_and(|group| self.groups.contains(&group))
    }
}

fn code_with_level(name: &str) -> Result<Code, WrongName> {
    let problem = match Code::named(name) {
        Some(code) if code.has_level() => return Ok(code),
        Some(code) if code.severity() == Severity::Error => "is an error, which always denies",
        Some(_) => "is a note, which never denies and always shows",
        None => "is not the code of a warning",
    };
    let near = question(name, Levels::names()).or_else(|| {
        Levels::names().find(|known| name.starts_with(known)).map(|known| format!("did you mean \"{known}\"?"))
    });
    let help = near.unwrap_or(
        "name a warning, which \"agentui explain\" lists, or a group, such as \"broken\" or \"bundle\"".into(),
    );
    Err(WrongName { problem: format!("{} {problem}", quoted(name)), help })
}
