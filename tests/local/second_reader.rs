//! Holds the reader, safe fixes and migration to kubectl, which sees the faults that our own reader shares with them.

use std::collections::HashMap;

use agentui_webhook::internals::{migrate, objects};
use agentui_webhook::{Safety, check, fix, validate};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::fix_properties::faulty_spec;
use crate::harness::process::{agentui, command, run};
use crate::harness::project_path;
use crate::harness::reviews::page;
use crate::harness::tools::tools;
use crate::layouts::{RAW, Writer};
use crate::pages::{pointers, slots_spec};
use crate::properties::{CATALOG, config};

/// What people leave in a page, and a fix has been known to destroy.
const HAZARDS: &[&str] = &[
    "${TEAM}_list",
    "$(TOOL)",
    "{{ .Values.Tool }}",
    "<path:secret/data#Tool>",
    "crm_find, crm_update",
    "crm.Find",
    "crm_*",
    "検索",
    "[]",
    "[\"Read\"]",
    "{\"key\": \"a\"}",
    "Ask ${Queue} and {QUEUE}",
    "12345678901234567890.5",
    "010",
    "true",
    "2",
    "RAW no",
    "RAW y",
    "RAW 010",
    "RAW 1.10",
    "RAW 0x1F",
    "RAW Ready?",
    "RAW !!int 5",
];

const NEIGHBOURS: [&str; 4] = [
    "spec: {command: [echo, Ready:, now], tools: [A_b], view: {component: ap:Text}}\n",
    "data:   {a: 'b'}   # Kept.\ntext: |+\n  kept\n\n",
    "data: {question: Ready?}\n",
    "data: \"a\\/b\"\n",
];

/// Returns the objects that kubectl reads from these files, by name. It stops reading a file at its first fault.
fn read_by_kubectl<'t>(texts: impl Iterator<Item = &'t String>) -> HashMap<String, Value> {
    let folder = tempfile::tempdir().unwrap();
    for (index, text) in texts.enumerate() {
        std::fs::write(folder.path().join(format!("{index}.yaml")), text).unwrap();
    }
    // With --local it reaches no server, and an empty patch changes nothing.
    let args = ["patch", "--local", "--type=merge", "--patch={}", "--output=json", "--filename"];
    let output = run(command(&tools().kubectl).args(args).arg(folder.path()), "").stdout;
    let objects = serde_json::Deserializer::from_str(&output).into_iter::<Value>().map(Result::unwrap);
    objects.filter_map(|object| Some((object["metadata"]["name"].as_str()?.to_owned(), object))).collect()
}

/// Makes a text for each case, from its index, a spec and a seeded writer.
fn texts(specs: impl Strategy<Value = Value>, write: impl Fn(usize, Value, &mut Writer) -> String) -> Vec<String> {
    let strategy = (specs, any::<[u8; 16]>());
    let mut runner = TestRunner::new(config());
    let text = |index| {
        let (spec, seed) = strategy.new_tree(&mut runner).unwrap().current();
        let mut writer = Writer::new(seed);
        let text = write(index, spec, &mut writer);
        if writer.one_in(6) { text.replace('\n', "\r\n") } else { text }
    };
    (0..config().cases as usize).map(text).collect()
}

fn with_hazards(mut spec: Value, writer: &mut Writer) -> Value {
    for _ in 0..writer.below(3) {
        let places = pointers(&spec);
        let place = spec.pointer_mut(&places[writer.below(places.len())]).unwrap();
        match place {
            Value::Object(entries) => {
                _ = entries.insert(format!("{RAW}{}", writer.pick(&["y", "on", "010"])), "a".into())
            }
            Value::String(text) if writer.one_in(2) => *text = text.to_ascii_uppercase(),
            _ => *place = writer.pick(HAZARDS).into(),
        }
    }
    spec
}

fn neighbour(index: usize, body: &str) -> String {
    format!("apiVersion: v1\nkind: Other\nmetadata: {{name: other-{index}}}\n{body}")
}

/// Lists each difference as a place in `after` and what stood there. Fails on one that a safe fix may not make.
fn differences(before: &Value, after: &Value, place: &str, found: &mut Vec<(String, Value)>) -> Result<(), String> {
    let is_word_for = |text: &str, flag: bool| {
        let words = if flag { ["y", "yes", "on", "true"] } else { ["n", "no", "off", "false"] };
        words.contains(&text.to_lowercase().as_str())
    };
    let number = |text: &str| match text {
        "010" => Some(8.0),
        "0x1F" | "0x1f" => Some(31.0),
        _ => text.parse::<f64>().ok(),
    };
    match (before, after) {
        _ if before == after => return Ok(()),
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            let mut pairs = old.iter().zip(new).enumerate();
            return pairs.try_for_each(|(index, (old, new))| differences(old, new, &format!("{place}/{index}"), found));
        }
        (Value::Object(old), Value::Object(new)) if old.len() == new.len() => {
            for (key, value) in old {
                let is_quoted = |name: &str| {
                    key.parse().is_ok_and(|flag| is_word_for(name, flag))
                        || number(name).is_some_and(|value| Some(value) == number(key))
                };
                let mut renamed = new
                    .keys()
                    .filter(|name| !old.contains_key(*name) && (name.eq_ignore_ascii_case(key) || is_quoted(name)));
                let name =
                    if new.contains_key(key) { key } else { renamed.next().ok_or(format!("{place}/{key} is gone"))? };
                differences(
                    value,
                    &new[name],
                    &format!("{place}/{}", name.replace('~', "~0").replace('/', "~1")),
                    found,
                )?;
                if name != key && name.eq_ignore_ascii_case(key) {
                    let mut reverted = new.clone();
                    reverted.remove(name).and_then(|value| reverted.insert(key.clone(), value));
                    found.push((place.into(), reverted.into()));
                }
            }
            return Ok(());
        }
        (Value::String(old), Value::String(new)) if old.eq_ignore_ascii_case(new) && !old.contains(['<', '$']) => {}
        (Value::String(old), Value::String(new)) if old.replace("{QUEUE}", "{queue}") == *new => {}
        (Value::Bool(flag), Value::String(text)) | (Value::String(text), Value::Bool(flag))
            if is_word_for(text, *flag) => {}
        (Value::Number(old), Value::String(text)) if number(text) == old.as_f64() => {}
        (Value::String(text), Value::Number(new)) if *text == new.to_string() => {}
        (_, Value::Array(new))
            if new.len() == 1
                && !before.is_array()
                && !before.as_str().is_some_and(|text| text.starts_with(['[', '{', '$', '<'])) =>
        {
            differences(before, &new[0], &format!("{place}/0"), found)?;
            found.push((place.into(), new[0].clone()));
            return Ok(());
        }
        _ => return Err(format!("at {place}, {before} became {after}")),
    }
    found.push((place.into(), before.clone()));
    Ok(())
}

#[test]
#[ignore = "needs kubectl: make test"]
fn after_safe_fixes_kubectl_reads_only_another_type_case_or_list_and_only_at_findings() {
    let texts = texts(faulty_spec(), |index, spec, writer| {
        let manifest = page(&format!("page-{index}"), &with_hazards(spec, writer));
        format!("{}\n---\n{}", writer.block(&manifest, ""), neighbour(index, NEIGHBOURS[index % NEIGHBOURS.len()]))
    });
    let fixed: Vec<_> = texts.iter().map(|text| fix(text, &CATALOG, Safety::Safe).text).collect();
    let [before, after] = [&texts, &fixed].map(|texts| read_by_kubectl(texts.iter()));
    let mut changed = 0;
    for (index, (old, new)) in texts.iter().zip(&fixed).enumerate() {
        let context = format!("\n{old}\n=== became\n{new}");
        assert_eq!(old.rsplit_once("\n---").unwrap().1, new.rsplit_once("\n---").unwrap().1, "{context}");
        assert_eq!(old.matches("# ").count(), new.matches("# ").count(), "{context}");
        assert_eq!(old.matches(": dropped").count(), new.matches(": dropped").count(), "{context}");
        let name = format!("page-{index}");
        let Some(before) = before.get(&name) else { continue };
        let after = &after.get(&name).expect(&context)["spec"];
        let mut found = Vec::new();
        differences(&before["spec"], after, "", &mut found).unwrap_or_else(|fault| panic!("{fault}{context}"));
        changed += usize::from(!found.is_empty());
        // A change was at a finding if taking it back brings one back.
        for (place, value) in found {
            let mut reverted = after.clone();
            *reverted.pointer_mut(&place).unwrap() = value;
            assert_ne!(
                validate(&reverted, &CATALOG).findings(),
                validate(after, &CATALOG).findings(),
                "{place}{context}"
            );
        }
    }
    assert!(changed * 5 > texts.len(), "only {changed} pages were changed");
}

#[test]
fn a_fix_that_is_announced_is_written_in_any_layout() {
    let texts = texts(faulty_spec(), |index, spec, writer| {
        let manifest = page(&format!("page-{index}"), &with_hazards(spec, writer));
        writer.block(&manifest, "")
    });
    let folder = tempfile::tempdir().unwrap();
    for (index, text) in texts.iter().enumerate() {
        std::fs::write(folder.path().join(format!("{index}.yaml")), fix(text, &CATALOG, Safety::Unsafe).text).unwrap();
    }
    let printed = run(agentui().arg("check").arg(folder.path()), "").stdout;
    assert!(printed.contains("--fix could not write this"), "no layout was in the way");
    if printed.contains("can be fixed") {
        let announces = |text: &String| run(agentui().arg("check"), text).stdout.contains("can be fixed");
        let mut fixed = texts.iter().map(|text| fix(text, &CATALOG, Safety::Unsafe).text);
        panic!("a fix is announced and never written:\n{}", fixed.find(announces).unwrap());
    }
}

#[test]
#[ignore = "needs kubectl: make test"]
fn we_read_what_kubectl_reads_and_it_refuses_what_we_say_it_cannot_read() {
    let mistakes =
        [":", ":,", ":]", "?", " ?", "\t", "\n    \t", "\n          ", " #", "#", ",", "-", "\\/", "\n\t\n", " "];
    let texts = texts(faulty_spec(), |index, spec, writer| {
        let mut body = writer.block(&json!({"spec": spec}), "");
        for _ in 0..=writer.below(2) {
            let places: Vec<_> =
                body.match_indices([',', ']', '}', '[', '{', ' ', '\n']).map(|(offset, _)| offset).collect();
            if !places.is_empty() {
                let offset = writer.pick(&places) + writer.below(2);
                body.insert_str(offset, writer.pick(&mistakes));
            }
        }
        neighbour(index, &body)
    });
    let theirs = read_by_kubectl(texts.iter());
    let mut compared = [0, 0];
    let mut faults = Vec::new();
    for (index, text) in texts.iter().enumerate() {
        match (objects(text), theirs.get(&format!("other-{index}"))) {
            (Ok(ours), Some(theirs)) if is_same(&ours[0], theirs) => compared[0] += 1,
            (Ok(ours), Some(theirs)) => faults.push(format!("{text}\nwe read {}\nkubectl {theirs}", ours[0])),
            (Err(problem), None) if problem.starts_with("kubectl cannot") => compared[1] += 1,
            // kubectl reads `{?a: 1}` as the key `a`, which no author means. The docs say that we refuse it.
            (Err(problem), Some(_)) if problem.contains("for the mark of a key") => {}
            (Err(problem), Some(_)) => faults.push(format!("{text}\nkubectl reads it, and we say: {problem}")),
            (Ok(_), None) => faults.push(format!("{text}\nwe read it, and kubectl refuses it")),
            (Err(_), None) => {}
        }
    }
    faults.sort_by_key(String::len);
    assert!(faults.is_empty(), "{} texts differ:\n{}", faults.len(), faults[..faults.len().min(30)].join("\n=====\n"));
    assert!(compared[0] * 4 > texts.len() && compared[1] * 40 > texts.len(), "{compared:?}");
}

/// Compares numbers by their value, since the two readers spell large ones differently.
fn is_same(ours: &Value, theirs: &Value) -> bool {
    match (ours, theirs) {
        (Value::Number(ours), Value::Number(theirs)) => ours.as_f64() == theirs.as_f64(),
        (Value::Array(ours), Value::Array(theirs)) => {
            ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(one, other)| is_same(one, other))
        }
        (Value::Object(ours), Value::Object(theirs)) => {
            ours.len() == theirs.len()
                && ours.iter().all(|(key, one)| theirs.get(key).is_some_and(|other| is_same(one, other)))
        }
        _ => ours == theirs,
    }
}

#[test]
#[ignore = "needs kubectl: make test"]
fn slots_in_any_layout_migrate_with_their_comments_to_what_kubectl_reads_as_their_view() {
    let texts = texts(slots_spec(), |index, mut spec, writer| {
        let last = json!({"default": {"component": "ap:markdown", "props": {"body": "Some text\n"}}, "name": "last"});
        spec["slots"].as_array_mut().unwrap().extend(writer.one_in(2).then_some(last));
        spec["displayName"] = "After the slots".into();
        writer.block(&page(&format!("page-{index}"), &spec), "")
    });
    let is_sound = |text: &&String| {
        check(text, &CATALOG).iter().all(|found| {
            found.finding().severity() != agentui_webhook::Severity::Error && found.finding().code() != "repeated-key"
        })
    };
    let sound: Vec<_> = texts.iter().filter(is_sound).collect();
    let migrated: Vec<_> =
        sound.iter().map(|text| migrate(text, &CATALOG).unwrap_or_else(|| panic!("refused:\n{text}"))).collect();
    let [before, after] = [read_by_kubectl(sound.iter().copied()), read_by_kubectl(migrated.iter())];
    assert!(before.len() * 5 > texts.len() && after.len() == before.len(), "{} and {}", before.len(), after.len());
    for (old, new) in sound.iter().zip(&migrated) {
        assert_eq!(old.matches("# ").count(), new.matches("# ").count(), "{old}\n=== became\n{new}");
    }
    for (name, old) in &before {
        let child = |slot: &Value| {
            let mut hook =
                json!({"component": "oap:generative", "props": {"name": slot["name"], "allowedComponents": ["*"]}});
            if !slot["default"].is_null() {
                hook["children"] = json!([slot["default"]]);
            }
            if slot["agentWritable"] == true { hook } else { slot["default"].clone() }
        };
        let children: Vec<_> =
            old["spec"]["slots"].as_array().unwrap().iter().map(child).filter(|node| !node.is_null()).collect();
        assert_eq!(after[name]["spec"]["view"], json!({"component": "ap:stack", "children": children}), "{name}");
    }
}

#[test]
#[ignore = "needs kubectl: make test"]
fn kubectl_reads_every_page_of_json_and_yaml_that_are_migrated_together() {
    let folder = tempfile::tempdir().unwrap();
    let slots = json!({"slots": [{"name": "a", "default": {"component": "ap:text", "props": {"text": "TEXT"}}}]});
    let odd =
        format!("{:#}", page("odd", &slots)).replace("  ", "\t").replace("TEXT", "\\ud83d\\ude00 a\\/b \u{2028}\u{7f}");
    std::fs::write(folder.path().join("odd.json"), odd.replace("\"kind\":", "\"kind\"\n:")).unwrap();
    let stream =
        run(agentui().arg("migrate").arg(project_path("tests/fixtures/faults/migrate-mixed")).arg(folder.path()), "")
            .ok();
    let read = read_by_kubectl([stream].iter());
    assert!(["x", "y", "p", "odd"].iter().all(|name| read[*name]["spec"]["view"].is_object()));
    assert_eq!(read["odd"]["spec"]["view"]["children"][0]["props"]["text"], "😀 a/b \u{2028}\u{7f}");
}
