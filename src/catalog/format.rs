//! The string formats that a catalog can ask for.

use crate::value::syntax;

#[derive(Debug)]
pub struct Format {
    pub name: &'static str,
    /// Completes "… is not".
    pub noun: &'static str,
    /// Completes "use …".
    pub hint: &'static str,
    pub example: &'static str,
    pub accepts: fn(&str) -> bool,
}

pub const FORMATS: &[Format] = &[
    Format {
        name: "label",
        noun: "a DNS label",
        hint: "at most 63 lower-case letters, digits and \"-\", with no \"-\" at either end",
        example: "example",
        accepts: syntax::is_label,
    },
    Format {
        name: "timestamp",
        noun: "an RFC 3339 time",
        hint: "a real time such as \"2026-01-05T08:00:00Z\"",
        example: "2026-01-05T08:00:00Z",
        accepts: syntax::is_timestamp,
    },
    Format {
        name: "date-or-timestamp",
        noun: "a date or an RFC 3339 time",
        hint: "a real date such as \"2026-01-05\" or \"2026-01-05T08:00:00Z\"",
        example: "2026-01-05",
        accepts: syntax::is_date_or_timestamp,
    },
    Format {
        name: "session-ref",
        noun: "a session reference",
        hint: "a namespace and a name, both DNS labels, such as \"support/chat-1\"",
        example: "support/chat-1",
        accepts: syntax::is_session_ref,
    },
    Format {
        name: "artifact-id",
        noun: "an artifact id",
        hint: "\"artifact-\" and 16 lower-case hexadecimal digits",
        example: "artifact-0123456789abcdef",
        accepts: syntax::is_artifact_id,
    },
];
