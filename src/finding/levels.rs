//! Which warnings an operator has made deny, and which stay silent.

use super::suggest::question;
use super::{Code, Severity};
use crate::text::quoted;

/// Stands for every warning of a page that is valid and breaks on screen.
pub const BROKEN: &str = "broken";

/// A bit for each code.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Levels {
    denied: u128,
    allowed: u128,
}

const _: () = assert!(Code::ALL.len() <= u128::BITS as usize);

impl Levels {
    /// Each name is a warning's code or [`BROKEN`], and a code beats the group.
    pub fn new(deny: &[String], allow: &[String]) -> Result<Levels, String> {
        if let Some(both) = deny.iter().find(|name| allow.contains(name)) {
            return Err(format!("{} is both denied and allowed; keep one", quoted(both)));
        }
        let group = bits(Code::ALL.iter().copied().filter(|code| code.breaks_on_screen()));
        let read = |names: &[String]| {
            let codes =
                names.iter().filter(|name| *name != BROKEN).map(|name| warning(name)).collect::<Result<Vec<_>, _>>()?;
            Ok::<_, String>((bits(codes), if names.iter().any(|name| name == BROKEN) { group } else { 0 }))
        };
        let ((denied, denied_group), (allowed, allowed_group)) = (read(deny)?, read(allow)?);
        Ok(Levels { denied: denied | (denied_group & !allowed), allowed: allowed | (allowed_group & !denied) })
    }

    /// `None` for a warning that is silenced.
    pub fn severity(self, code: Code) -> Option<Severity> {
        let bit = bits([code]);
        (self.allowed & bit == 0).then(|| if self.denied & bit == 0 { code.severity() } else { Severity::Error })
    }

    /// All that `--deny` and `--allow` take.
    pub fn names() -> impl Iterator<Item = &'static str> + Clone {
        let warnings = Code::ALL.iter().filter(|code| code.severity() == Severity::Warning);
        [BROKEN].into_iter().chain(warnings.map(|code| code.as_str()))
    }
}

fn bits(codes: impl IntoIterator<Item = Code>) -> u128 {
    codes.into_iter().fold(0, |bits, code| bits | 1 << code as u32)
}

fn warning(name: &str) -> Result<Code, String> {
    let problem = match Code::named(name) {
        Some(code) if code.severity() == Severity::Warning => return Ok(code),
        Some(code) if code.severity() == Severity::Error => "is an error, which always denies",
        Some(_) => "is a note, which never denies and always shows",
        None => "is not the code of a warning",
    };
    let near = question(name, Levels::names()).or_else(|| {
        Levels::names().find(|known| name.starts_with(known)).map(|known| format!("did you mean \"{known}\"?"))
    });
    let help = near.unwrap_or_else(|| format!("name a warning, which \"agentui explain\" lists, or \"{BROKEN}\""));
    Err(format!("{} {problem}; {help}", quoted(name)))
}
