//! How the time and memory of `check`, `--fix` and `gate` grow with their input.

use std::fs;
use std::process::Stdio;

use serde_json::{Map, Value, json};

use crate::harness::process::{agentui, memory_of};
use crate::harness::reviews::{class, page, to_yaml};
use crate::{heading, median, timed};

const COUNT: usize = 2000;

/// The arguments of a command, and its standard input for a count. `PAGE` names a page with one tool and one hook.
type Case = (&'static str, &'static [&'static str], fn(usize) -> String);

const FIX: &[&str] = &["check", "--fix", "--unsafe-fixes", "-"];

fn list(count: usize, item: impl Fn(usize) -> Value) -> Value {
    (0..count).map(item).collect()
}

fn manifest(spec: Value) -> String {
    to_yaml(&page("desk", &spec))
}

fn inputs(count: usize) -> Value {
    list(count, |index| format!("name-{index}").into())
}

fn shouted(count: usize, value: Value) -> Map<String, Value> {
    (0..count).map(|index| (format!("NAME-{index}"), value.clone())).collect()
}

const CASES: [Case; 8] = [
    ("`--fix`: placeholders of a prompt in the wrong case", FIX, |count| {
        let prompt: String = (0..count).map(|index| format!("{{NAME-{index}}} ")).collect();
        manifest(json!({"actions": [{"name": "a", "prompt": prompt, "inputs": inputs(count)}]}))
    }),
    ("`--fix`: placeholders of `args` in the wrong case", FIX, |count| {
        let args = list(count, |index| json!({"$param": format!("NAME-{index}")}));
        manifest(json!({"actions": [{"name": "a", "tool": "t", "inputs": inputs(count), "args": {"all": args}}]}))
    }),
    ("`--fix`: uses of one tool, of which one cannot be edited", FIX, |count| {
        let actions = list(count, |index| json!({"name": format!("a{index}"), "tool": "Find"}));
        manifest(json!({"tools": ["Find"], "actions": actions})).replacen(
            "tool: Find",
            "tool: |- # Kept.\n      Find",
            1,
        )
    }),
    ("`--fix`: form values in the wrong case", FIX, |count| {
        let props = json!({"fields": list(count, |index| json!({"name": format!("name-{index}")})), "values": shouted(count, "a".into())});
        manifest(json!({"view": {"component": "ap:form", "props": props}}))
    }),
    ("`--fix`: column keys in the wrong case", FIX, |count| {
        let props = json!({"columns": list(count, |index| json!({"key": format!("name-{index}")})), "rows": [shouted(count, 1.into())]});
        manifest(json!({"view": {"component": "ap:table", "props": props}}))
    }),
    ("`--fix`: values with a tag", FIX, |count| {
        let props = json!({"done": list(count, |_| "TAGGED".into()), "now": 1});
        manifest(json!({"view": {"component": "ap:progress", "props": props}})).replace("TAGGED", "!!int 5")
    }),
    ("`check`: pages of one name, and classes that refer to it", &["check", "--format=concise", "-"], |count| {
        let pair = |index| {
            let name = format!("class-{index}");
            let tool = format!("tool-{index}");
            let spec = json!({"tools": [tool, "other"], "view": {"component": "ap:text"}});
            format!("{}\n{}\n", page("desk", &spec), class(&name, "desk", &[&tool]))
        };
        (0..count).map(pair).collect()
    }),
    ("`gate`: warnings about one tool", &["gate", "--refusals=json", "--hook=main", "--page=PAGE"], |count| {
        let bound = json!({"source": "tool", "ref": "FIND"});
        let metric = json!({"component": "ap:metric", "bindings": {"value": bound, "delta": bound, "caption": bound}});
        // A page holds at most 512 nodes.
        format!("data: {}\n\n", json!({"type": "ui", "component": "ap:stack", "children": vec![metric; count / 40]}))
    }),
];

pub fn run() {
    let folder = tempfile::tempdir().unwrap();
    let hook = json!({"component": "oap:generative", "props": {"name": "main", "allowedComponents": ["*"]}});
    fs::write(folder.path().join("PAGE"), manifest(json!({"tools": ["find"], "view": hook}))).unwrap();
    let input = folder.path().join("input");
    let output = folder.path().join("output");
    let cost = |args: &[&str], text: String| {
        fs::write(&input, text).unwrap();
        let mut peak = 0.0;
        let mut once = || {
            let mut command = agentui();
            command.current_dir(&folder).args(args).stdin(fs::File::open(&input).unwrap()).stdout(Stdio::null());
            let mut child = command.stderr(fs::File::create(&output).unwrap()).spawn().unwrap();
            while child.try_wait().unwrap().is_none() {
                peak = memory_of(child.id(), "VmHWM").unwrap_or(peak);
                std::thread::sleep(std::time::Duration::from_micros(200));
            }
            assert!(child.wait().unwrap().code() < Some(2), "{}", fs::read_to_string(&output).unwrap());
        };
        (median(&[(); 3].map(|()| timed(&mut once))), peak)
    };
    heading(&["Input", "ms at 2,000", "ms at 20,000", "MiB at 2,000", "MiB at 20,000"]);
    for (name, args, grow) in CASES {
        let [one, ten] = [COUNT, 10 * COUNT].map(|count| cost(args, grow(count)));
        println!("| {name} | {:.0} | {:.0} | {:.0} | {:.0} |", one.0, ten.0, one.1, ten.1);
    }
}
