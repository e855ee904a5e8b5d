//! Reads YAML as kubectl does.
//!
//! The parser follows YAML 1.2, and kubectl's follows 1.1 with habits of its own. `leniency` gets
//! the parser past what only kubectl takes, and `portability` reports what only the parser takes.

mod events;
mod leniency;
mod parser;
mod portability;
pub mod scalar;
mod tree;
pub mod write;

use std::borrow::Cow;

use super::found::{Found, ReadError};
use events::Stop;
use scalar::Scalars;

/// Each retry costs another reading of the file. After this many, the parser's own error stands.
const MAX_RETRIES: usize = 32;

/// Reads the documents from `start` on, which is 0 or the offset of a `---` line.
pub(super) fn read_file<'a>(
    text: &'a str,
    start: usize,
    scalars: Scalars,
    each: &mut dyn FnMut(Found<'a>),
) -> Result<(), ReadError> {
    let mut parser_input: Cow<str> = leniency::around_separators(text);
    if start > 0 {
        // The parser gets blank lines in place of what is skipped, so that its offsets stay those of the text.
        parser_input.to_mut().replace_range(..start, &"\n".repeat(start));
    }
    let mut handed_over = 0;
    let mut retries = 0;
    loop {
        leniency::keep_colons_in_text(&mut parser_input);
        let mut seen = 0;
        let result = tree::read(text, &parser_input, scalars, &mut |found| {
            if matches!(&found, Found::Unportable(fault) if fault.span.start < start) {
                return;
            }
            seen += 1;
            if seen > handed_over {
                each(found);
            }
        });
        handed_over = handed_over.max(seen);
        let error = match result {
            Ok(()) => return Ok(()),
            Err(Stop::ReadError(fault)) => return Err(*fault),
            Err(Stop::Syntax(error)) => error,
        };
        retries += 1;
        match leniency::stand_in(&parser_input, &error) {
            Some((span, stand_in)) if retries <= MAX_RETRIES => parser_input.to_mut().replace_range(span, &stand_in),
            _ => return Err(leniency::explain(text, &error)),
        }
    }
}
