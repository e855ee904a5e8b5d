//! Tells names that differ by a few letters and mean the reverse, so that no guess turns one into the other.

/// Two of these before one stem, or one of them and none, make a pair of opposites.
const PREFIXES: [&str; 14] = ["", "un", "de", "dis", "en", "in", "im", "ex", "non", "re", "up", "down", "sub", "ac"];

const WORDS: [[&str; 2]; 9] = [
    ["get", "set"],
    ["get", "put"],
    ["get", "del"],
    ["set", "del"],
    ["on", "off"],
    ["in", "out"],
    ["min", "max"],
    ["start", "stop"],
    ["push", "pull"],
];

/// Two stems count as one if this many of their first letters agree.
const STEM_LETTERS: usize = 3;

pub fn is_opposite(written: &str, name: &str) -> bool {
    let written = words(written);
    let name = words(name);
    let Some((one, other)) = written.iter().zip(&name).find(|(one, other)| one != other) else { return false };
    let is_pair = |[first, second]: &[&str; 2]| (one == first && other == second) || (one == second && other == first);
    WORDS.iter().any(is_pair) || differ_in_prefix(one, other)
}

fn differ_in_prefix(one: &str, other: &str) -> bool {
    let stem = |word: &str, prefix: &str| Some(word.strip_prefix(prefix)?.get(..STEM_LETTERS)?.to_owned());
    PREFIXES.iter().any(|first| {
        let Some(shared) = stem(one, first) else { return false };
        PREFIXES.iter().any(|second| first != second && stem(other, second).as_ref() == Some(&shared))
    })
}

/// Splits a name at each sign and each capital that follows a small letter, into words in lower case.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for character in name.chars() {
        if character.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if character.is_alphanumeric() { character } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use crate::finding::suggest::question;

    #[test]
    fn no_name_is_guessed_to_be_its_opposite() {
        let opposites = [
            ("undelete", "delete"),
            ("disable_user", "enable_user"),
            ("desk_unlockdoor", "desk_lockdoor"),
            ("encryptFile", "decryptFile"),
            ("includeClosed", "excludeClosed"),
            ("get_owner", "set_owner"),
            ("file_upload", "file_download"),
            ("turn_light_on", "turn_light_off"),
            ("deactivate", "activate"),
        ];
        for (one, other) in opposites {
            assert_eq!(question(one, [other].into_iter()), None);
            assert_eq!(question(other, [one].into_iter()), None);
        }
        for (written, name) in [("delte", "delete"), ("dsable_user", "disable_user"), ("gt_owner", "get_owner")] {
            assert!(question(written, [name].into_iter()).is_some(), "{written}");
        }
    }
}
