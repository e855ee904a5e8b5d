//! What the report of a stored page says. It is pure, and holds no time, so that it changes only with the findings.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::Serialize;

use crate::cluster::assessment::Assessment;
use crate::finding::{Code, Ruling, Severity, Standing};
use crate::text::one_line;

pub const SOURCE: &str = "agentui-webhook";

/// With these two limits, a report stays far below what etcd stores.
const MAX_RESULTS: usize = 50;
const MAX_MESSAGE: usize = 1000;

#[derive(Serialize, Hash)]
pub struct Content {
    results: Vec<Entry>,
    /// It counts every finding, also those for which the results have no room.
    summary: Summary,
}

#[derive(Serialize, Hash)]
struct Entry {
    source: &'static str,
    /// This is the finding's code.
    policy: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    category: Option<&'static str>,
    result: Grade,
    message: String,
}

#[derive(Serialize, Hash, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
enum Grade {
    Fail,
    Warn,
    Skip,
}

#[derive(Serialize, Hash, Default)]
struct Summary {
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
            match grade(assessment, count.ruling) {
                Some(Grade::Fail) => summary.fail += count.times,
                Some(Grade::Warn) => summary.warn += count.times,
                Some(Grade::Skip) => summary.skip += count.times,
                None => {}
            }
        }
        if summary.fail + summary.warn + summary.skip == 0 {
            return None;
        }
        let own = assessment.digest.findings.iter().filter_map(|finding| {
            let ruling = assessment.terms.rule(finding.code, finding.standing)?;
            entry(assessment, ruling, &format!("{}: {}", finding.path, finding.message()))
        });
        let of_bundle = assessment.bundle.iter().take(MAX_RESULTS).filter_map(|group| {
            entry(assessment, assessment.rule_on(group)?, &group.describe_with_field(&assessment.digest.usage))
        });
        let mut results: Vec<_> = own.chain(of_bundle).collect();
        results.sort_by_key(|entry| entry.result);
        results.truncate(MAX_RESULTS);
        Some(Content { results, summary })
    }

    /// Returns a text that differs whenever the content does, and that is valid as the value of a label.
    pub fn fingerprint(&self) -> String {
        let mut hasher = DefaultHasher::new();
        self.hash(&mut hasher);
        format!("{:016x}", hasher.finish())
    }
}

fn entry(assessment: &Assessment, ruling: Ruling, message: &str) -> Option<Entry> {
    Some(Entry {
        source: SOURCE,
        policy: ruling.code.as_str(),
        category: ruling.code.group().map(|group| group.as_str()),
        result: grade(assessment, ruling)?,
        message: one_line(message, MAX_MESSAGE) + &assessment.terms.remark(ruling),
    })
}

/// Notes are no faults and get no grade, apart from a missing grant, for which the platform may refuse the page.
fn grade(assessment: &Assessment, ruling: Ruling) -> Option<Grade> {
    if ruling.standing == Standing::Waived {
        Some(Grade::Skip)
    } else if assessment.terms.enforcement.denies_write(ruling) {
        Some(Grade::Fail)
    } else if ruling.severity != Severity::Note || ruling.code == Code::MissingGrant {
        Some(Grade::Warn)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};
    use time::{Date, Month};

    use super::*;
    use crate::bundle::NoNeighbours;
    use crate::catalog::Catalog;
    use crate::cluster::status::Digest;
    use crate::policy::Policy;
    use crate::resource::ObjectName;
    use crate::value::Document;

    fn content(namespace: &str, month: Month, children: Vec<Value>) -> Option<Value> {
        let policy = Policy::default().with_file(include_str!("../../../tests/fixtures/policy-format-1.yaml")).unwrap();
        let name = ObjectName { namespace: namespace.into(), name: "tickets".into() };
        let spec = Document::of_spec(&json!({"view": {"component": "ap:stack", "children": children}}));
        let digest = Digest::of(spec.root(), name.clone(), &Catalog::builtin());
        let terms = policy.terms(&name, Date::from_calendar_date(2027, month, 1).unwrap());
        Content::of(&Assessment::of(&name, &digest, None, &NoNeighbours, terms)).map(|content| json!(content))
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
