//! An AdmissionReview in, an AdmissionReview out. Synchronous, and free of HTTP.

mod defaults;
mod impact;
mod response;
mod review;
mod unchanged;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

pub use defaults::Defaults;
pub use impact::{Impact, NeighbourWrite, Stored};
pub use review::{Operation, Request, Subject};
use time::Date;

use crate::catalog::Catalog;
use crate::finding::{Code, Detail, Finding, Report};
use crate::judge::{self, Context, Occasion};
use crate::page::{Origin, Page};
use crate::policy::Policy;
use crate::rules::{Input, breaks_crd_schema};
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
    /// The page is admitted only because enforcement is `warn`.
    pub would_deny: bool,
    /// What this write does to other objects is kept here, such as the pages that a class's change breaks.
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

/// How far a review has come.
pub enum Progress {
    Answered(Vec<u8>),
    /// The write has yet to be checked against stored pages. That takes long, so the caller picks the thread.
    NeedsImpact(Box<NeighbourWrite>),
}

enum Step {
    Decided(Decision),
    NeedsImpact(Box<NeighbourWrite>),
}

impl Admission {
    /// Answers a review on one thread, for tests. The server calls the steps itself, so that it can choose their threads.
    pub fn answer(
        &self,
        route: Route,
        body: &[u8],
        today: Date,
        mut record: impl FnMut(&Request, &Decision),
    ) -> Result<Vec<u8>, String> {
        match self.begin(route, body, today, &mut record)? {
            Progress::Answered(answer) => Ok(answer),
            Progress::NeedsImpact(write) => self.finish(&write, self.impact(&write), record),
        }
    }

    /// Does the part of [`Admission::answer`] whose cost depends on the review alone.
    pub fn begin(
        &self,
        route: Route,
        body: &[u8],
        today: Date,
        record: impl FnOnce(&Request, &Decision),
    ) -> Result<Progress, String> {
        self.begin_with(|text| Request::read(text), route, body, today, record)
    }

    /// Returns what a write of a class or server does to the stored pages. A panic gives no warnings.
    pub fn impact(&self, write: &NeighbourWrite) -> Impact {
        let Some(stored) = &self.stored else { return Impact::default() };
        catch_unwind(AssertUnwindSafe(|| write.impact(&**stored, &self.policy))).unwrap_or_default()
    }

    pub fn finish(
        &self,
        write: &NeighbourWrite,
        impact: Impact,
        record: impl FnOnce(&Request, &Decision),
    ) -> Result<Vec<u8>, String> {
        respond(&write.request, &Decision { impact, ..Decision::default() }, record)
    }

    fn begin_with(
        &self,
        read: impl FnOnce(&str) -> Result<Request, String>,
        route: Route,
        body: &[u8],
        today: Date,
        record: impl FnOnce(&Request, &Decision),
    ) -> Result<Progress, String> {
        let (text, _) = encoding_rs::UTF_8.decode_with_bom_removal(body);
        let Ok(request) = catch_unwind(AssertUnwindSafe(|| read(&text))) else {
            let request = Request::read_envelope(&text)?;
            return respond(&request, &self.after_panic(route, &request), record).map(Progress::Answered);
        };
        let request = request?;
        let decision = match catch_unwind(AssertUnwindSafe(|| self.step(route, &request, today))) {
            Ok(Step::NeedsImpact(write)) => return Ok(Progress::NeedsImpact(write)),
            Ok(Step::Decided(decision)) => decision,
            Err(_) => self.after_panic(route, &request),
        };
        respond(&request, &decision, record).map(Progress::Answered)
    }

    fn step(&self, route: Route, request: &Request, today: Date) -> Step {
        if request.is_page_write() {
            return Step::Decided(self.decide(route, request, today));
        }
        let (Route::Validate, Some(stored)) = (route, &self.stored) else { return Step::Decided(Decision::default()) };
        match request.subject {
            Subject::Neighbour(kind) if let Some(write) = NeighbourWrite::read(kind, request) => {
                Step::NeedsImpact(write.into())
            }
            Subject::Page if request.operation == Operation::Delete => {
                let impact = Impact::of_page_deletion(&request.object_name(), &**stored);
                Step::Decided(Decision { impact, ..Decision::default() })
            }
            _ => Step::Decided(Decision::default()),
        }
    }

    fn decide(&self, route: Route, request: &Request, today: Date) -> Decision {
        let object = match request.document() {
            Ok(document) => document.root(),
            Err(cause) => {
                let problem = format!("the page could not be read: {cause}");
                let finding = Finding::on_spec(Code::Unreadable, problem, "send it as a JSON object");
                return self.unchecked(route, request, finding);
            }
        };
        match route {
            Route::Validate => Decision::of(request, self.check(request, object, today)),
            Route::Mutate => self.mutate(request, object, today),
        }
    }

    fn check(&self, request: &Request, object: Json, today: Date) -> Report {
        let mut context = Context { policy: &self.policy, today, ..Context::new(&self.catalog) };
        if let Some(stored) = &self.stored {
            context.neighbours = &**stored;
        }
        let input = Input::Stored { object, name: request.object_name() };
        if request.operation != Operation::Update {
            return judge::check(input, &context, Detail::Messages).report;
        }
        // An unchanged spec is admitted anyway, so the ratchet need not read the old page.
        let old = || if request.leaves_spec_unchanged() { None } else { request.old_document() };
        judge::check_update(input, &context, old)
    }

    fn mutate(&self, request: &Request, object: Json, today: Date) -> Decision {
        // The CRD's schema runs before /validate, and would answer with a bare regular expression.
        let breaks_schema = breaks_crd_schema(&Page::declarations(object, &self.catalog, Origin::Apiserver));
        let patch = self.defaults.patch(&request.name, object.get("spec"));
        if (!breaks_schema && patch.is_empty()) || request.leaves_spec_unchanged() {
            return Decision::default();
        }
        let report = if breaks_schema { self.check(request, object, today) } else { Report::default() };
        if report.denies() {
            Decision { verdict: Verdict::Denied, report, ..Decision::default() }
        } else {
            Decision { verdict: Verdict::Allowed, report, patch, ..Decision::default() }
        }
    }

    fn after_panic(&self, route: Route, request: &Request) -> Decision {
        let help = "this is a bug in agentui-webhook, so please report it with the page";
        let finding = Finding::on_spec(Code::InternalError, "the webhook failed while checking this page", help);
        self.unchecked(route, request, finding)
    }

    /// Decides on a write that could not be checked. Denying it is left to /validate.
    fn unchecked(&self, route: Route, request: &Request, finding: Finding) -> Decision {
        if route != Route::Validate || !request.is_page_write() {
            return Decision::default();
        }
        let policy = self.policy.without_waivers(&request.namespace);
        Decision::of(request, judge::judge(finding.into(), &policy, Occasion::Write))
    }
}

impl Decision {
    fn of(request: &Request, report: Report) -> Decision {
        let verdict = if !report.denies() {
            Verdict::Allowed
        } else if request.leaves_spec_unchanged() {
            Verdict::Unchanged
        } else {
            Verdict::Denied
        };
        let would_deny =
            verdict == Verdict::Allowed && report.would_deny_if_enforced() && !request.leaves_spec_unchanged();
        Decision { verdict, report, would_deny, ..Decision::default() }
    }
}

fn respond(
    request: &Request,
    decision: &Decision,
    record: impl FnOnce(&Request, &Decision),
) -> Result<Vec<u8>, String> {
    record(request, decision);
    response::write(request, decision).map_err(|error| error.to_string())
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::bundle::{Class, Classes, Lookup, Neighbours, Server, Usage};
    use crate::policy::{Enforcement, Flags};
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
        fn page(&self, _: &ObjectName) -> Lookup<Arc<Usage>> {
            panic!("a bug")
        }

        fn classes_with(&self, _: &ObjectName) -> Vec<Arc<Class>> {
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
                admission.begin_with(|_| panic!("a bug"), Route::Validate, body.as_bytes(), Date::MIN, |_, _| ());
            let Ok(Progress::Answered(while_reading)) = while_reading else { panic!("no answer") };
            let while_deciding = admission.answer(Route::Validate, body.as_bytes(), Date::MIN, |_, _| ());
            assert_eq!(
                [Ok(while_reading), while_deciding].map(|body| response(body)["allowed"].take()),
                [is_allowed; 2]
            );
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
