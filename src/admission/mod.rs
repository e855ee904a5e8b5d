//! An AdmissionReview in, an AdmissionReview out. Synchronous, and free of HTTP.

mod defaults;
mod neighbours;
mod response;
mod review;
mod unchanged;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

pub use defaults::Defaults;
use neighbours::Impact;
pub use review::{Operation, Request, Subject};

use crate::bundle::impact::Stored;
use crate::catalog::Catalog;
use crate::finding::{Code, Detail, Finding, Group, Levels, Report, Severity};
use crate::page::{Origin, Page};
use crate::rules::{self, Context, Input, breaks_crd_schema};
use crate::value::Json;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Route {
    Validate,
    Mutate,
}

impl Route {
    pub fn as_str(self) -> &'static str {
        match self {
            Route::Validate => "validate",
            Route::Mutate => "mutate",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Enforcement {
    /// Deny on errors
    Enforce,
    /// Admit everything, with errors as warnings
    Warn,
    /// Deny on errors and on warnings
    Strict,
}

impl Enforcement {
    pub fn denies(self, severity: Severity) -> bool {
        matches!(
            (self, severity),
            (Enforcement::Enforce | Enforcement::Strict, Severity::Error) | (Enforcement::Strict, Severity::Warning)
        )
    }

    /// Whether a finding denies a write. One of the group `bundle` never does, since objects are applied in any order.
    fn denies_write(self, code: Code, severity: Severity) -> bool {
        code.group() != Some(Group::Bundle) && self.denies(severity)
    }

    fn denies_any_write(self, report: &Report) -> bool {
        report.counts.iter().any(|count| self.denies_write(count.code, count.severity))
    }
}

pub struct Policy {
    pub catalog: Catalog,
    pub enforcement: Enforcement,
    pub levels: Levels,
    pub defaults: Defaults,
    /// The cluster's classes, servers and pages, where they are watched.
    pub stored: Option<Arc<dyn Stored>>,
}

#[derive(Default)]
pub struct Decision {
    pub verdict: Verdict,
    pub report: Report,
    /// It is admitted only because enforcement is `warn`.
    pub would_deny: bool,
    /// What a write of a class or server does to pages.
    pub impact: Impact,
    patch: json_patch::Patch,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Verdict {
    #[default]
    Allowed,
    /// Allowed whatever its faults, because the update leaves the spec as it is.
    Unchanged,
    Denied(Enforcement),
}

impl Verdict {
    pub fn as_str(self) -> &'static str {
        match self {
            Verdict::Allowed | Verdict::Unchanged => "allowed",
            Verdict::Denied(_) => "denied",
        }
    }
}

impl Policy {
    /// Answers a review, and shows the decision to `record`. Fails only when no uid can be read.
    pub fn answer(
        &self,
        route: Route,
        body: &[u8],
        record: impl FnOnce(&Request, &Decision),
    ) -> Result<Vec<u8>, String> {
        self.answer_with(|text| Request::read(text), route, body, record)
    }

    fn answer_with(
        &self,
        read: impl FnOnce(&str) -> Result<Request, String>,
        route: Route,
        body: &[u8],
        record: impl FnOnce(&Request, &Decision),
    ) -> Result<Vec<u8>, String> {
        let (text, _) = encoding_rs::UTF_8.decode_with_bom_removal(body);
        let (request, decision) = match catch_unwind(AssertUnwindSafe(|| read(&text))) {
            Ok(request) => {
                let request = request?;
                let decision = catch_unwind(AssertUnwindSafe(|| self.decide(route, &request))).ok();
                (request, decision)
            }
            Err(_) => (Request::read_envelope(&text)?, None),
        };
        let decision = decision.unwrap_or_else(|| {
            let help = "this is a bug in agentui-webhook, so please report it with the page";
            let finding = Finding::on_spec(Code::InternalError, "the webhook failed while checking this page", help);
            self.unchecked(route, &request, finding)
        });
        record(&request, &decision);
        response::write(&request, &decision).map_err(|error| error.to_string())
    }

    fn decide(&self, route: Route, request: &Request) -> Decision {
        if let (Route::Validate, Subject::Neighbour(kind), Some(stored)) = (route, request.subject, &self.stored) {
            return Decision {
                impact: neighbours::impact(kind, request, &**stored, self.levels),
                ..Decision::default()
            };
        }
        if !request.is_page_write() {
            return Decision::default();
        }
        let object = match request.document() {
            Ok(document) => document.root(),
            Err(cause) => {
                let problem = format!("the page could not be read: {cause}");
                return self.unchecked(
                    route,
                    request,
                    Finding::on_spec(Code::Unreadable, problem, "send it as a JSON object"),
                );
            }
        };
        match route {
            Route::Validate => self.judge(request, self.check(request, object)),
            Route::Mutate => self.mutate(request, object),
        }
    }

    fn check(&self, request: &Request, object: Json) -> Report {
        let mut context = Context { levels: self.levels.for_admission(), ..Context::new(&self.catalog) };
        if let Some(stored) = &self.stored {
            context.neighbours = &**stored;
        }
        rules::check(Input::Stored { object, name: request.object_name() }, &context, Detail::Messages).report
    }

    /// The old object is read only where it could change the verdict.
    fn judge(&self, request: &Request, report: Report) -> Decision {
        let verdict = if !self.enforcement.denies_any_write(&report) {
            Verdict::Allowed
        } else if request.leaves_spec_unchanged() {
            Verdict::Unchanged
        } else {
            Verdict::Denied(self.enforcement)
        };
        let would_deny = verdict == Verdict::Allowed && !report.is_valid() && !request.leaves_spec_unchanged();
        Decision { verdict, report, would_deny, ..Decision::default() }
    }

    fn mutate(&self, request: &Request, object: Json) -> Decision {
        // The CRD's schema runs before /validate, and would answer with a bare regular expression.
        let breaks_schema = breaks_crd_schema(&Page::declarations(object, &self.catalog, Origin::Apiserver));
        let patch = self.defaults.patch(&request.name, object.get("spec"));
        if (!breaks_schema && patch.is_empty()) || request.leaves_spec_unchanged() {
            return Decision::default();
        }
        let report = if breaks_schema { self.check(request, object) } else { Report::default() };
        if self.enforcement.denies_any_write(&report) {
            Decision { verdict: Verdict::Denied(self.enforcement), report, ..Decision::default() }
        } else {
            Decision { verdict: Verdict::Allowed, report, patch, ..Decision::default() }
        }
    }

    /// Decides on a write that could not be checked. Denying it is left to /validate.
    fn unchecked(&self, route: Route, request: &Request, finding: Finding) -> Decision {
        if route == Route::Validate && request.is_page_write() {
            self.judge(request, finding.into())
        } else {
            Decision::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::bundle::{Classes, Lookup, Neighbours, Server, Usage};
    use crate::resource::{GROUP, ObjectName};

    #[derive(Debug)]
    struct Buggy;

    impl Neighbours for Buggy {
        fn classes_of(&self, _: &ObjectName) -> Lookup<Arc<Classes>> {
            panic!("a bug")
        }

        fn server(&self, _: &ObjectName) -> Lookup<Vec<Arc<Server>>> {
            panic!("a bug")
        }
    }

    impl Stored for Buggy {
        fn page(&self, _: &ObjectName) -> Option<Arc<Usage>> {
            panic!("a bug")
        }

        fn pages_behind(&self, _: &ObjectName) -> Vec<ObjectName> {
            panic!("a bug")
        }
    }

    fn buggy(enforcement: Enforcement) -> Policy {
        let (levels, defaults) = Default::default();
        Policy { catalog: Catalog::builtin(), enforcement, levels, defaults, stored: Some(Arc::new(Buggy)) }
    }

    fn response(body: Result<Vec<u8>, String>) -> Value {
        let response = serde_json::from_slice::<Value>(&body.unwrap()).unwrap()["response"].take();
        assert_eq!(response["uid"], "u");
        response
    }

    fn answer_after_panic(route: Route, enforcement: Enforcement, old_spec: Value) -> Value {
        let request =
            json!({"uid": "u", "operation": "UPDATE", "object": {"spec": spec()}, "oldObject": {"spec": old_spec}});
        response(buggy(enforcement).answer(route, json!({"request": request}).to_string().as_bytes(), |_, _| ()))
    }

    #[test]
    fn a_panic_while_reading_is_answered_with_the_uid_and_denies_only_a_page() {
        let policy = buggy(Enforcement::Enforce);
        for (kind, is_allowed) in [("AgentUI", false), ("MCPServer", true)] {
            let request =
                json!({"uid": "u", "operation": "CREATE", "kind": {"group": GROUP, "kind": kind}, "object": {}});
            let body = json!({"request": request}).to_string();
            let while_reading = policy.answer_with(|_| panic!("a bug"), Route::Validate, body.as_bytes(), |_, _| ());
            let while_deciding = policy.answer(Route::Validate, body.as_bytes(), |_, _| ());
            assert_eq!([while_reading, while_deciding].map(|body| response(body)["allowed"].take()), [is_allowed; 2]);
        }
    }

    fn spec() -> Value {
        json!({"tools": ["good", "Bad"], "view": {"component": "ap:text"}})
    }

    #[test]
    fn after_a_panic_validate_denies_unless_it_must_admit() {
        let denial = answer_after_panic(Route::Validate, Enforcement::Enforce, json!({}));
        assert_eq!(denial["allowed"], false);
        assert!(denial["status"]["message"].as_str().unwrap().contains("[internal-error]"));
        assert_eq!(answer_after_panic(Route::Validate, Enforcement::Warn, json!({}))["allowed"], true);
        assert_eq!(answer_after_panic(Route::Validate, Enforcement::Enforce, spec())["allowed"], true);
    }

    #[test]
    fn after_a_panic_mutate_admits_unpatched() {
        assert_eq!(
            answer_after_panic(Route::Mutate, Enforcement::Enforce, json!({})),
            json!({"uid": "u", "allowed": true})
        );
    }
}
