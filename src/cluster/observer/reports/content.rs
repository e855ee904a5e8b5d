//! What the report of a stored page says. It is pure, and holds no time, so that it changes only with the findings.

use aws_lc_rs::digest::{SHA256, digest};
use k8s_openapi::jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};

use crate::cluster::observer::assessment::Assessment;
use crate::cluster::observer::stored_page::{Line, MAX_LINES};
use crate::finding::{Code, Excuse, Judgement, Severity};

pub const SOURCE: &str = "agentui-webhook";

/// A label's value has room for 63 characters, and each byte of the digest takes two.
const FINGERPRINT_BYTES: usize = 16;

#[derive(Serialize)]
pub struct Content {
    results: Vec<Entry>,
    /// The summary counts every finding, also those for which the results have no room.
    pub summary: Summary,
}

#[derive(Serialize)]
struct Entry {
    source: &'static str,
    /// The finding's code.
    policy: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    category: Option<&'static str>,
    result: Grade,
    severity: &'static str,
    message: Box<str>,
}

#[derive(Serialize, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
enum Grade {
    Fail,
    Warn,
    Skip,
}

#[derive(Serialize, Default)]
pub struct Summary {
    pass: usize,
    fail: usize,
    warn: usize,
    error: usize,
    skip: usize,
}

impl Content {
    /// Returns `None` for a page that needs no report.
    pub fn of(assessment: &Assessment) -> Option<Content> {
        let mut summary = Summary::default();
        for count in assessment.counts() {
            match grade(count.code, count.judgement) {
                Some(Grade::Fail) => summary.fail += count.times,
                Some(Grade::Warn) => summary.warn += count.times,
                Some(Grade::Skip) => summary.skip += count.times,
                None => {}
            }
        }
        if summary.fail + summary.warn + summary.skip == 0 {
            return None;
        }
        let own = assessment.page.own_lines.iter().cloned();
        let of_bundle = assessment.of_bundle.findings().iter();
        let of_bundle = of_bundle.map(|finding| Line::new(finding, &finding.problem_with_cause()));
        let mut results: Vec<_> = own.chain(of_bundle).filter_map(Entry::of).collect();
        results.sort_by_key(|entry| entry.result);
        results.truncate(MAX_LINES);
        Some(Content { results, summary })
    }

    /// Returns a text that differs whenever the content does, and that is valid as the value of a label.
    pub fn fingerprint(&self) -> String {
        let hash = digest(&SHA256, &serde_json::to_vec(self).unwrap_or_default());
        hash.as_ref().iter().take(FINGERPRINT_BYTES).map(|byte| format!("{byte:02x}")).collect()
    }

    /// Returns the results, each with the time at which it is written.
    pub fn results_at(&self, now: Timestamp) -> Vec<Value> {
        let timestamp = json!({"timestamp": {"seconds": now.as_second(), "nanos": 0}});
        let mut results: Vec<_> = self.results.iter().map(|entry| json!(entry)).collect();
        for result in &mut results {
            json_patch::merge(result, &timestamp);
        }
        results
    }
}

impl Entry {
    fn of(Line { code, judgement, message }: Line) -> Option<Entry> {
        let result = grade(code, judgement)?;
        let severity = match result {
            Grade::Fail => "high",
            Grade::Warn => "medium",
            Grade::Skip => "low",
        };
        let category = code.group().map(|group| group.as_str());
        Some(Entry { source: SOURCE, policy: code.as_str(), category, result, severity, message })
    }
}

/// Notes get no grade, apart from those for which a page's classes may start no session.
fn grade(code: Code, judgement: Judgement) -> Option<Grade> {
    if judgement.excuse == Some(Excuse::Waived) {
        Some(Grade::Skip)
    } else if judgement.blocks {
        Some(Grade::Fail)
    } else if judgement.severity != Severity::Note || matches!(code, Code::MissingGrant | Code::ServerUnknown) {
        Some(Grade::Warn)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use time::{Date, Month};

    use super::*;
    use crate::bundle::{Bundle, NoNeighbours};
    use crate::catalog::Catalog;
    use crate::cluster::observer::stored_page::StoredPage;
    use crate::cluster::watch::Object;
    use crate::finding::Detail;
    use crate::judge::Context;
    use crate::policy::Policy;

    fn read(namespace: &str, month: Month, children: Vec<Value>) -> Option<Content> {
        let sample = include_str!("../../../../tests/fixtures/policy-format-1.yaml");
        let policy = Policy::default().with_file(sample).unwrap();
        let spec = json!({"view": {"component": "ap:stack", "children": children}});
        let text = json!({"metadata": {"namespace": namespace, "name": "tickets"}, "spec": spec}).to_string();
        let object = Object::read(&text).unwrap();
        let today = Date::from_calendar_date(2027, month, 1).unwrap();
        let catalog = Catalog::builtin();
        let page = StoredPage::read(&object, &Context { policy: &policy, today, ..Context::new(&catalog) }, true);
        let name = object.name();
        let bundle = Bundle::of(&name, &NoNeighbours);
        Content::of(&Assessment::of(&page, &bundle, &policy.of_page(name.clone(), today), Detail::Messages))
    }

    fn content(namespace: &str, month: Month, children: Vec<Value>) -> Option<Value> {
        read(namespace, month, children).map(|content| json!(content))
    }

    #[test]
    fn the_fingerprint_is_the_same_in_every_build() {
        let content = Content { results: Vec::new(), summary: Summary { fail: 1, ..Summary::default() } };
        assert_eq!(content.fingerprint(), "be5714da8529e61b15ee5233db781c25");
    }

    #[test]
    fn grades_follow_the_namespace_and_the_date() {
        let grades = |namespace, month| {
            let children =
                vec![json!({"component": "ap:text", "props": {"size": 2}}), json!({"component": "ap:button"})];
            let results = content(namespace, month, children).unwrap()["results"].take();
            let line = |result: &Value| format!("{} {}", result["result"], result["policy"]).replace('"', "");
            results.as_array().unwrap().iter().map(line).collect::<Vec<_>>()
        };
        assert_eq!(grades("support", Month::January), ["warn no-action", "skip unknown-prop"]);
        assert_eq!(grades("support", Month::February), ["fail unknown-prop", "warn no-action"]);
        assert_eq!(grades("payments", Month::January), ["fail unknown-prop", "fail no-action"]);
        assert_eq!(content("payments", Month::January, vec![json!({"component": "ap:text"})]), None);
    }

    #[test]
    fn results_are_cut_and_the_summary_counts_them_all() {
        let report = content("support", Month::January, vec![json!({"component": "x".repeat(5000)}); 300]).unwrap();
        assert_eq!((report["results"].as_array().unwrap().len(), &report["summary"]["fail"]), (50, &json!(300)));
        assert!(report.to_string().len() < 64 * 1024);

        let waived = vec![json!({"component": "ap:text", "props": {"size": 2}}); 60];
        let report = content("support", Month::January, [waived, vec![json!({"component": "x"})]].concat()).unwrap();
        assert_eq!(report["results"][0]["result"], "fail");
    }
}
