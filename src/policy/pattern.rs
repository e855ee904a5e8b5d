//! A pattern for namespaces, in which `*` stands for any text, or for none.

#[derive(Debug, Clone)]
pub struct Pattern {
    /// The pieces of text between the stars. There is always at least one.
    pieces: Vec<String>,
}

impl Pattern {
    pub fn new(text: &str) -> Pattern {
        Pattern { pieces: text.split('*').map(str::to_owned).collect() }
    }

    /// Whether the pattern matches a name. Given another pattern's text, it says whether it matches all of its names.
    pub fn matches(&self, name: &str) -> bool {
        let [start, middle @ .., end] = self.pieces.as_slice() else {
            return self.pieces.first().is_some_and(|whole| whole == name);
        };
        let Some(mut rest) = name.strip_prefix(start).and_then(|rest| rest.strip_suffix(end)) else { return false };
        for piece in middle {
            match rest.split_once(piece) {
                Some((_, after)) => rest = after,
                None => return false,
            }
        }
        true
    }

    pub fn text(&self) -> String {
        self.pieces.join("*")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns every text of up to `length` of these characters.
    fn texts(characters: &str, length: usize) -> Vec<String> {
        let mut all = vec![String::new()];
        for index in 0.. {
            let start = all[index].clone();
            if start.len() == length {
                break;
            }
            all.extend(characters.chars().map(|next| format!("{start}{next}")));
        }
        all
    }

    #[test]
    fn a_pattern_matches_what_its_regular_expression_matches() {
        for text in texts("ab*", 4) {
            let expression = regex_lite::Regex::new(&format!("^{}$", text.replace('*', ".*"))).unwrap();
            for name in texts("ab", 4) {
                assert_eq!(Pattern::new(&text).matches(&name), expression.is_match(&name), "{text} {name}");
            }
        }
    }

    #[test]
    fn a_pattern_matches_the_text_of_another_exactly_when_it_matches_all_of_its_names() {
        let names = texts("abc", 4);
        for earlier in texts("ab*", 3).iter().map(|text| Pattern::new(text)) {
            for later in texts("ab*", 3) {
                let mut of_later = names.iter().filter(|name| Pattern::new(&later).matches(name));
                assert_eq!(earlier.matches(&later), of_later.all(|name| earlier.matches(name)), "{earlier:?} {later}");
            }
        }
    }
}
