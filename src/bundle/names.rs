//! A list of names in two blocks of memory. With a block for each name, a cache would hold a third as many.

use crate::heap;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Names {
    /// The names, one after another.
    text: Box<str>,
    /// Each name ends at one of these offsets in `text`.
    ends: Box<[u32]>,
}

impl<'n> FromIterator<&'n str> for Names {
    fn from_iter<I: IntoIterator<Item = &'n str>>(names: I) -> Names {
        let mut text = String::new();
        let mut ends = Vec::new();
        for name in names {
            text += name;
            ends.push(text.len() as u32);
        }
        Names { text: text.into(), ends: ends.into() }
    }
}

impl Names {
    pub fn count(&self) -> usize {
        self.ends.len()
    }

    /// Returns the name at this position, or "" past the end.
    pub fn get(&self, position: usize) -> &str {
        let Some(end) = self.ends.get(position) else { return "" };
        let start = position.checked_sub(1).and_then(|before| self.ends.get(before)).unwrap_or(&0);
        self.text.get(*start as usize..*end as usize).unwrap_or_default()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.count()).map(|position| self.get(position))
    }

    pub fn bytes(&self) -> usize {
        heap::text(&self.text) + heap::list(&self.ends)
    }
}

/// Names in order and without repeats, so that one is found quickly.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct NameSet(Names);

impl<'n> FromIterator<&'n str> for NameSet {
    fn from_iter<I: IntoIterator<Item = &'n str>>(names: I) -> NameSet {
        let mut names: Vec<_> = names.into_iter().collect();
        names.sort_unstable();
        names.dedup();
        NameSet(names.into_iter().collect())
    }
}

impl NameSet {
    pub fn contains(&self, name: &str) -> bool {
        let mut range = 0..self.0.count();
        while !range.is_empty() {
            let middle = range.start + range.len() / 2;
            match self.0.get(middle).cmp(name) {
                std::cmp::Ordering::Less => range.start = middle + 1,
                std::cmp::Ordering::Equal => return true,
                std::cmp::Ordering::Greater => range.end = middle,
            }
        }
        false
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.iter()
    }

    pub fn bytes(&self) -> usize {
        self.0.bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_has_exactly_its_names() {
        let written = ["b", "", "ab", "é", "b", "a"];
        let set: NameSet = written.into_iter().collect();
        assert_eq!(set.iter().collect::<Vec<_>>(), ["", "a", "ab", "b", "é"]);
        assert!(written.iter().all(|name| set.contains(name)));
        assert!(!["aa", "c", "abb"].iter().any(|name| set.contains(name)));
    }
}
