//! The parts of a page that an installer's answers replace. What is written there says nothing.

use crate::finding::{Code, Findings};
use crate::value::{Json, Path};

/// The findings that depend on what one of these lists declares.
const DEPENDENT_CODES: [(&str, &[Code]); 2] = [
    ("tools", &[Code::UnknownTool, Code::UnusedTool, Code::MissingGrant, Code::ToolNotOffered]),
    ("actions", &[Code::UnknownAction, Code::UnusedAction, Code::UnusedTool]),
];

/// Says of each field that it was not checked, and keeps later rules from reporting on it.
pub fn set_aside(object: Json, fields: &[Path], out: &mut Findings) {
    let spec = Path::of_keys(&["spec"]);
    let title = Path::of_keys(&["spec", "displayName"]);
    for field in fields.iter().filter(|field| field.starts_with(&spec) && **field != title) {
        let (reached, _) = field.follow(object);
        out.add(Code::SetAtInstall, reached, |finding| {
            finding
                .problem(format!("a question sets {field} at install, so it was not checked"))
                .help("check the installed page too")
        });
    }
    out.ignored_fields = fields.to_vec();
    for (key, codes) in DEPENDENT_CODES {
        let list = Path::of_keys(&["spec", key]);
        // An answer may replace the list, or add an item to it.
        if fields.iter().any(|field| field.starts_with(&list) && field.0.len() <= list.0.len() + 1) {
            out.ignored_codes.extend(codes.iter().filter(|code| !code.depends_on_others() || fields.contains(&list)));
        }
    }
}
