//! `agentui lsp` in a repository of 1,000 bundles.

use serde_json::json;

use crate::harness::editor::{Editor, with_cursor};
use crate::harness::folder::Folder;
use crate::harness::process::memory_of;
use crate::harness::project_file;
use crate::{heading, median, quantile, timed};

const BUNDLES: usize = 1000;
const EDITS: usize = 10_000;
const SAMPLES: usize = 200;

pub fn run() {
    heading(&[
        "Bundles",
        "Opening",
        "Page's keystroke",
        "p99",
        "Class's keystroke",
        "Completion",
        "MiB after 1,000 edits",
        "MiB after 10,000",
    ]);
    measure("As loose files", "");
    measure("As agents' folders", "manifests/");
}

fn measure(name: &str, subfolder: &str) {
    let folder = Folder::new();
    for number in 0..BUNDLES {
        for file in ["page.yaml", "class.yaml", "server.yaml"] {
            let text =
                project_file(&format!("tests/fixtures/desk/{file}")).replace("helper", &format!("helper-{number}"));
            let text = text
                .replace("{name: desk}", &format!("{{name: desk-{number}}}"))
                .replace("ref: desk\n", &format!("ref: desk-{number}\n"));
            folder.write(&format!("{number}/{subfolder}{file}"), text.replace("desk-api", &format!("api-{number}")));
        }
        let recording = project_file("tests/fixtures/desk/.agentui/desk-api.recording");
        folder.write(&format!("{number}/{subfolder}.agentui/api-{number}.recording"), recording);
        if !subfolder.is_empty() {
            folder.write(&format!("{number}/oap.yaml"), "oapFormatVersion: \"1\"\n");
        }
    }
    let page = format!("500/{subfolder}page.yaml");
    let class = format!("500/{subfolder}class.yaml");
    let mut editor = Editor::start(&folder);
    let opening = timed(|| {
        editor.open(&page, &folder.read(&page));
        assert_eq!(editor.diagnostics(&page), Some(Vec::new()));
    });
    editor.open(&class, &folder.read(&class));

    // Each edit makes a finding of the page come or go, and the time ends when that has arrived.
    let keystrokes = |editor: &mut Editor, file: &str, old: &str, new: &str, count: usize| -> Vec<f64> {
        let texts = [folder.read(file).replace(old, new), folder.read(file)];
        let keystroke = |number: usize| {
            timed(|| {
                editor.change(file, &texts[number % 2]);
                assert_eq!(editor.findings(&page).is_empty(), number % 2 == 1);
            })
        };
        (0..count).map(keystroke).collect()
    };
    let mut in_page = keystrokes(&mut editor, &page, "action: ask", "action: \"as", EDITS / 10);
    let memory_early = memory_of(editor.child.id(), "VmRSS").unwrap();
    in_page.extend(keystrokes(&mut editor, &page, "action: ask", "action: as", EDITS - EDITS / 10));
    let memory_late = memory_of(editor.child.id(), "VmRSS").unwrap();
    let in_class = keystrokes(&mut editor, &class, "desk_close", "desk_clos", SAMPLES);

    let (text, cursor) = with_cursor(&folder.read(&page).replace("queue: {$param: queue}", "qu‸"));
    let completion = |_| {
        timed(|| {
            editor.change(&page, &text);
            assert_eq!(editor.ask("completion", &page, &cursor)[0]["label"], json!("queue"));
        })
    };
    let completions: Vec<_> = (0..SAMPLES).map(completion).collect();
    let times = [median(&in_page), quantile(&in_page, 0.99), median(&in_class), median(&completions)];
    let times = times.map(|time| format!("{time:.1} ms")).join(" | ");
    println!("| {name} | {opening:.0} ms | {times} | {memory_early:.1} | {memory_late:.1} |");
}
