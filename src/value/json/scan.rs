//! Finds where a string needs attention, sixteen bytes at a time. Most of a review is strings.

use wide::u8x16;

const LANES: usize = 16;

/// How many bytes come before a quote, backslash or control character.
#[inline(always)]
pub fn plain_length(bytes: &[u8]) -> usize {
    let mut rest = bytes;
    while let Some((block, after)) = rest.split_first_chunk() {
        let stops = (equal(block, b'"') | equal(block, b'\\') | controls(block)).to_bitmask();
        if stops != 0 {
            return bytes.len() - rest.len() + stops.trailing_zeros() as usize;
        }
        rest = after;
    }
    bytes.len() - rest.len() + rest.iter().take_while(|byte| !matches!(byte, b'"' | b'\\' | ..b' ')).count()
}

/// For bytes that start with `\"`: how many can be passed over as plain text and more such escapes.
///
/// `kubectl apply` keeps the whole page in an annotation, where every sixth byte or so is one of these.
pub fn escaped_quotes_length(bytes: &[u8]) -> usize {
    let block_at = |start: usize| bytes.get(start..)?.first_chunk();
    let mut length = 1;
    while let (Some(block), Some(next)) = (block_at(length), block_at(length + 1)) {
        // So far every backslash has had a quote after it, and every quote a backslash before it.
        let stops = ((equal(block, b'\\') ^ equal(next, b'"')) | controls(block)).to_bitmask();
        if stops != 0 {
            length += stops.trailing_zeros() as usize;
            break;
        }
        length += LANES;
    }
    length + usize::from(bytes.get(length) == Some(&b'"'))
}

#[inline(always)]
fn equal(block: &[u8; LANES], byte: u8) -> u8x16 {
    u8x16::from_array(*block).simd_eq(u8x16::splat(byte))
}

#[inline(always)]
fn controls(block: &[u8; LANES]) -> u8x16 {
    let block = u8x16::from_array(*block);
    block.min(u8x16::splat(b' ' - 1)).simd_eq(block)
}

#[cfg(test)]
mod tests {
    use crate::value::json::Reader;

    #[test]
    fn a_string_ends_where_serde_json_ends_it_wherever_the_blocks_fall() {
        let pieces = ["", "a", "é", "\\\"", "\\\\", "\\n", "\\u0022", "\"", "\\", "\u{1f}", "\\x"];
        let mut accepted = 0;
        for (opening, padding) in ["", "\\\""].into_iter().flat_map(|opening| (0..36).map(move |n| (opening, n))) {
            for index in 0..pieces.len().pow(3) {
                let middle = [1, pieces.len(), pieces.len().pow(2)].map(|place| pieces[index / place % pieces.len()]);
                let text = format!("\"{opening}{}{}\"{}", "x".repeat(padding), middle.concat(), " ".repeat(index % 23));
                let mut reader = Reader::new(&text);
                let ours = reader.string().and_then(|string| reader.end().map(|()| string.into_owned())).ok();
                assert_eq!(ours, serde_json::from_str(&text).ok(), "{text}");
                accepted += usize::from(ours.is_some());
            }
        }
        assert!(accepted > 20_000, "{accepted}");
    }
}
