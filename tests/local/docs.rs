//! Keeps the manual in step with the binary.

use agentui_webhook::Catalog;

use crate::harness::process::{agentui, run};
use crate::harness::webhook::Webhook;
use crate::harness::{assert_has, project_file, project_path};

#[test]
fn every_flag_of_serve_has_a_variable_and_is_documented() {
    let help = run(agentui().args(["serve", "--help"]), "").ok();
    let page = project_file("docs/webhook.md");
    let flags: Vec<_> = help.lines().filter_map(|line| line.strip_prefix("      --")?.split(' ').next()).collect();
    assert!(flags.len() > 10);
    for flag in flags {
        assert_has(&help, &format!("[env: AGENTUI_{}=", flag.to_uppercase().replace('-', "_")));
        assert_has(&page, &format!("`--{flag}`"));
    }
}

#[test]
fn every_metric_of_serve_is_documented() {
    let webhook = Webhook::start_with(|command| command.arg("--grants").env("KUBECONFIG", "no-such-file"));
    webhook.ask("validate", crate::harness::reviews::create(&crate::harness::reviews::bad_spec()));
    let metrics = webhook.admin.metrics();
    let page = project_file("docs/operations.md");
    let names: Vec<_> = metrics.lines().filter_map(|line| line.strip_prefix("# TYPE ")?.split(' ').next()).collect();
    assert!(names.len() > 5);
    for name in &names {
        assert_has(&page, &format!("| `{name}"));
    }
}

#[test]
fn the_catalog_in_the_docs_loads() {
    let page = project_file("docs/catalogs.md");
    Catalog::builtin().with(page.split("```yaml\n").nth(1).unwrap().split("```").next().unwrap()).unwrap();
}

#[test]
fn the_rule_in_the_architecture_page_is_the_real_one() {
    let page = project_file("docs/architecture.md");
    let blocks: Vec<_> = page.split("```").skip(3).step_by(2).map(|block| block.split_once('\n').unwrap().1).collect();
    let files = ["src/rules/screen/controls.rs", "src/finding/code.rs", "src/finding/explanations/screen.yaml"];
    assert_eq!(blocks.len(), files.len());
    files.iter().zip(blocks).for_each(|(file, block)| assert_has(&project_file(file), block));
}

#[test]
fn every_link_between_pages_leads_to_a_file_and_a_heading() {
    let in_docs = std::fs::read_dir(project_path("docs")).unwrap().map(|entry| entry.unwrap().path());
    let others = ["README.md", "CONTRIBUTING.md", "charts/agentui-webhook/README.md"].map(project_path);
    let anchor = |heading: &str| {
        let kept = heading.trim_start_matches('#').trim().chars().filter(|c| c.is_alphanumeric() || " -_".contains(*c));
        kept.collect::<String>().to_lowercase().replace(' ', "-")
    };
    let mut followed = 0;
    for page in in_docs.chain(others).filter(|path| path.extension() == Some("md".as_ref())) {
        let text = std::fs::read_to_string(&page).unwrap();
        for link in
            text.split("](").skip(1).filter_map(|rest| rest.split(')').next()).filter(|link| !link.contains(':'))
        {
            let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = || {
                let text = std::fs::read_to_string(&target).unwrap();
                text.lines().any(|line| line.starts_with('#') && anchor(line) == wanted)
            };
            assert!(target.exists() && (wanted.is_empty() || has_heading()), "{}: {link}", page.display());
            followed += 1;
        }
    }
    assert!(followed > 50, "{followed}");
}

#[test]
fn the_commands_for_builders_of_agents_print_what_the_guide_shows() {
    let guide = project_file("docs/agents.md").replace("|\n", "| ");
    let (guide, _reference) = guide.split_once("## Event gate").unwrap();
    let blocks = guide.split("```console\n").skip(1).filter_map(|rest| rest.split("```").next());
    let steps: Vec<_> = blocks.flat_map(|block| block.split("$ ").skip(1)).collect();
    assert_eq!(steps.len(), 3);
    for (line, shown) in steps.iter().map(|step| step.split_once('\n').unwrap()) {
        let (echo, args) = line.split_once("agentui ").unwrap();
        let printed = run(agentui().args(args.split(' ')), echo.split('\'').nth(1).unwrap_or_default()).ok();
        shown.split("…\n").for_each(|part| assert_has(&printed, part));
    }
}
