//! Which warnings an operator has made deny, and which stay silent.

use super::suggest::question;
use super::{Code, Group, Severity};
use crate::text::quoted;

/// Each field has a bit for each code.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Levels {
    denied: u128,
    allowed: u128,
}

const _: () = assert!(Code::ALL.len() <= u128::BITS as usize);

/// A name that `deny` or `allow` cannot have.
#[derive(Debug)]
pub struct WrongName {
    pub problem: String,
    pub help: String,
}

impl Levels {
    /// Each name is that of a code or a group, and a code beats its group.
    pub fn new(deny: &[String], allow: &[String]) -> Result<Levels, WrongName> {
        if let Some(both) = deny.iter().find(|name| allow.contains(name)) {
            return Err(WrongName {
                problem: format!("{} is both denied and allowed", quoted(both)),
                help: "keep one".into(),
            });
        }
        let ((denied, denied_groups), (allowed, allowed_groups)) = (read(deny)?, read(allow)?);
        Ok(Levels { denied: denied | (denied_groups & !allowed), allowed: allowed | (allowed_groups & !denied) })
    }

    /// Returns the levels for a write to a cluster, where the class and servers of a page may be applied after it.
    pub fn for_admission(self) -> Levels {
        Levels { denied: self.denied & !bits(Group::Bundle.codes()), ..self }
    }

    /// Returns the levels for a fill, which is refused for a call that cannot work.
    ///
    /// A tool that only some classes grant may work, since the viewer's class is not known.
    pub fn for_fills(self) -> Levels {
        let refused = Group::Bundle.codes().filter(|code| *code != Code::ClassLacksGrant);
        Levels { denied: self.denied | bits(refused), ..self }
    }

    /// Returns `None` for a code that is silenced.
    pub fn severity(self, code: Code) -> Option<Severity> {
        let bit = bits([code]);
        if self.allowed & bit != 0 {
            None
        } else if self.denied & bit != 0 {
            Some(Severity::Error)
        } else {
            Some(code.severity())
        }
    }

    /// Returns all that `--deny` and `--allow` take.
    pub fn names() -> impl Iterator<Item = &'static str> + Clone {
        let codes = Code::ALL.iter().filter(|code| code.has_level());
        Group::ALL.map(Group::as_str).into_iter().chain(codes.map(|code| code.as_str()))
    }
}

fn bits(codes: impl IntoIterator<Item = Code>) -> u128 {
    codes.into_iter().fold(0, |bits, code| bits | 1 << code as u32)
}

/// Returns the bits of the codes that are named, and those of the groups.
fn read(names: &[String]) -> Result<(u128, u128), WrongName> {
    let (mut codes, mut groups) = (0, 0);
    for name in names {
        match Group::named(name) {
            Some(group) => groups |= bits(group.codes()),
            None => codes |= bits([code_with_level(name)?]),
        }
    }
    Ok((codes, groups))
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
    let help = near.unwrap_or("name a warning, which \"agentui explain\" lists, or \"broken\" or \"bundle\"".into());
    Err(WrongName { problem: format!("{} {problem}", quoted(name)), help })
}
