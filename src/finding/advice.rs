//! Help that differs by who reads it.
//!
//! An author edits YAML, runs commands and owns the whole page. A model sends JSON, and can change only its fill.

use crate::text::{CHOICE_LIMIT, listed_up_to};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Audience {
    Author,
    Model,
}

#[derive(Clone, Copy)]
pub enum Advice {
    DeclareInSpec,
    MoveArgsToAction,
    NameAnAction,
    PlaceSideBySide,
    SupplyInput,
    WriteList,
    WriteNode,
    WriteOneLine,
    WriteTextNotList,
    WriteTextNotObject,
}

impl Advice {
    pub fn text(self, audience: Audience) -> &'static str {
        let [for_author, for_model] = match self {
            Advice::DeclareInSpec => [
                "move it out of the page, to stand directly under spec",
                "remove it, since only the page can declare that",
            ],
            Advice::MoveArgsToAction => ["remove the key, and set args on the action", "remove the key"],
            Advice::NameAnAction => {
                ["set it to the name of an entry of spec.actions", "set it to one of the page's actions"]
            }
            Advice::PlaceSideBySide => [
                "put it and them side by side in an ap:stack",
                "leave them out, or put it and them side by side in a container, if the hook allows one",
            ],
            Advice::SupplyInput => [
                "fire it from a form with that field or from a table's row, or make it a parameter",
                "fire it from a form with that field or from a table's row, or fire another action",
            ],
            Advice::WriteList => ["start each item with \"- \", or put the items in [ ]", "put the items in [ ]"],
            Advice::WriteNode => [
                "write an object such as {component: \"ap:text\", props: {text: Hello}}",
                "write an object with \"component\" and \"props\"",
            ],
            Advice::WriteOneLine => {
                ["write it on one line (a YAML block needs \">-\" to end without one)", "write it on one line"]
            }
            Advice::WriteTextNotList => ["write text, in quotes if it starts with \"[\"", "write text in quotes"],
            Advice::WriteTextNotObject => {
                ["write text, in quotes if it starts with \"{\" or holds \": \"", "write text in quotes"]
            }
        };
        match audience {
            Audience::Author => for_author,
            Audience::Model => for_model,
        }
    }
}

/// Adds every valid name to a model's help, since a model cannot look them up.
pub fn list_for_model<'n>(help: &mut String, names: impl Iterator<Item = &'n str> + Clone, noun: &str) {
    let count = names.clone().take(2).count();
    let names = listed_up_to(names, "or", CHOICE_LIMIT);
    if help.is_empty() && count == 0 {
        *help = format!("there is no {noun} to use here, so leave this out");
    } else if help.is_empty() {
        *help = format!("use {names}");
    } else if count > 1 {
        *help += &format!(" You may use {names}");
    }
}
