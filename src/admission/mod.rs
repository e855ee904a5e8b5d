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
use time::Date;

use crate::bundle::impact::Stored;
use crate::catalog::Catalog;
use crate::finding::{Code, Detail, Enforcement, Finding, Report};
use crate::page::{Origin, Page};
use crate::policy::Policy;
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

pub struct Admission {
    pub catalog: Catalog,
    pub policy: Arc<Policy>,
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
    Denied,
}

impl Verdict {
    pub fn as_str(self) -> &'static str {
        match self {
            Verdict::Allowed | Verdict::Unchanged => "allowed",
            Verdict::Denied => "denied",
        }
    }
}

impl Admission {
    /// Answers a review, and shows the decision to `record`. Fails only when no uid can be read.
    pub fn answer(
        &self,
        route: Route,
        body: &[u8],
        today: Date,
        record: impl FnOnce(&Request, &Decision),
    ) -> Result<Vec<u8>, String> {
        self.answer_with(|text| Request::read(text), route, body, today, record)
    }

    fn answer_with(
        &self,
        read: impl FnOnce(&str) -> Result<Request, String>,
        route: Route,
        body: &[u8],
        today: Date,
        record: impl FnOnce(&Request, &Decision),
    ) -> Result<Vec<u8>, String> {
        let (text, _) = encoding_rs::UTF_8.decode_with_bom_removal(body);
        let (request, decision) = match catch_unwind(AssertUnwindSafe(|| read(&text))) {
            Ok(request) => {
                let request = request?;
                let decision = catch_unwind(AssertUnwindSafe(|| self.decide(route, &request, today))).ok();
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

    fn decide(&self, route: Route, request: &Request, today: Date) -> Decision {
        if let (Route::Validate, Subject::Neighbour(kind), Some(stored)) = (route, request.subject, &self.stored) {
            let levels = self.policy.of_namespace(&request.namespace).levels;
            return Decision { impact: neighbours::impact(kind, request, &**stored, levels), ..Decision::default() };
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
            Route::Validate => judge(request, self.check(request, object, today)),
            Route::Mutate => self.mutate(request, object, today),
        }
    }

    fn check(&self, request: &Request, object: Json, today: Date) -> Report {
        let mut context = Context { policy: &self.policy, today, ..Context::new(&self.catalog) };
        if let Some(stored) = &self.stored {
            context.neighbours = &**stored;
        }
        let report = check(request, object, &context, Detail::Messages);
        // The old object is read only where it could change the verdict.
        if request.operation == Operation::Update
            && report.denies_write_under(report.enforcement.at_least_enforce())
            && self.policy.of_namespace(&request.namespace).has_ratchet
            && !request.leaves_spec_unchanged()
            && let Some(old) = request.old_document()
        {
            let faults = check(request, old.root(), &context, Detail::Faults).faults;
            return check(request, object, &Context { inherited: Some(&faults), ..context }, Detail::Messages);
        }
        report
    }

    fn mutate(&self, request: &Request, object: Json, today: Date) -> Decision {
        // The CRD's schema runs before /validate, and would answer with a bare regular expression.
        let breaks_schema = breaks_crd_schema(&Page::declarations(object, &self.catalog, Origin::Apiserver));
        let patch = self.defaults.patch(&request.name, object.get("spec"));
        if (!breaks_schema && patch.is_empty()) || request.leaves_spec_unchanged() {
            return Decision::default();
        }
        let report = if breaks_schema { self.check(request, object, today) } else { Report::default() };
        if report.denies_write_under(report.enforcement) {
            Decision { verdict: Verdict::Denied, report, ..Decision::default() }
        } else {
            Decision { verdict: Verdict::Allowed, report, patch, ..Decision::default() }
        }
    }

    /// Decides on a write that could not be checked. Denying it is left to /validate.
    fn unchecked(&self, route: Route, request: &Request, finding: Finding) -> Decision {
        if route == Route::Validate && request.is_page_write() {
            let enforcement = self.policy.of_namespace(&request.namespace).enforcement;
            judge(request, Report { enforcement, ..finding.into() })
        } else {
            Decision::default()
        }
    }
}

fn check(request: &Request, object: Json, context: &Context, detail: Detail) -> Report {
    rules::check(Input::Stored { object, name: request.object_name() }, context, detail).report
}

fn judge(request: &Request, report: Report) -> Decision {
    let verdict = if !report.denies_write_under(report.enforcement) {
        Verdict::Allowed
    } else if request.leaves_spec_unchanged() {
        Verdict::Unchanged
    } else {
        Verdict::Denied
    };
    let would_deny = verdict == Verdict::Allowed
        && report.denies_write_under(Enforcement::Enforce)
        && !request.leaves_spec_unchanged();
    Decision { verdict, report, would_deny, ..Decision::default() }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::bundle::{Classes, Lookup, Neighbours, Server, Usage};
    use crate::policy::Flags;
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

    fn buggy(enforcement: Enforcement) -> Admission {
        let policy = Policy::new(Flags { enforcement, ..Flags::default() }).unwrap().into();
        Admission { catalog: Catalog::builtin(), policy, defaults: Defaults::default(), stored: Some(Arc::new(Buggy)) }
    }

    fn response(body: Result<Vec<u8>, String>) -> Value {
        let response = serde_json::from_slice::<Value>(&body.unwrap()).unwrap()["response"].take();
        assert_eq!(response["uid"], "u");
        response
    }

    fn answer_after_panic(route: Route, enforcement: Enforcement, old_spec: Value) -> Value {
        let request =
            json!({"uid": "u", "operation": "UPDATE", "object": {"spec": spec()}, "oldObject": {"spec": old_spec}});
        response(buggy(enforcement).answer(
            route,
            json!({"request": request}).to_string().as_bytes(),
            Date::MIN,
            |_, _| (),
        ))
    }

    #[test]
    fn a_panic_while_reading_is_answered_with_the_uid_and_denies_only_a_page() {
        let admission = buggy(Enforcement::Enforce);
        for (kind, is_allowed) in [("AgentUI", false), ("MCPServer", true)] {
            let request =
                json!({"uid": "u", "operation": "CREATE", "kind": {"group": GROUP, "kind": kind}, "object": {}});
            let body = json!({"request": request}).to_string();
            let while_reading =
                admission.answer_with(|_| panic!("a bug"), Route::Validate, body.as_bytes(), Date::MIN, |_, _| ());
            let while_deciding = admission.answer(Route::Validate, body.as_bytes(), Date::MIN, |_, _| ());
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
