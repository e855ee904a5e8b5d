//! The YAML parser, with our limits.

use granit_parser::{Parser, StrInput};

/// The apiserver stores JSON 10,000 levels deep, so a dump may hold that much.
const MAX_PARSED_DEPTH: usize = 10_100;

pub fn parser(text: &str) -> Parser<'_, StrInput<'_>> {
    let options = granit_parser::options! {
        flow_nesting_limit: MAX_PARSED_DEPTH,
        block_nesting_limit: MAX_PARSED_DEPTH,
    };
    Parser::new_from_str_with_options(text, options)
}
