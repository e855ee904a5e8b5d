//! An AdmissionReview in, an AdmissionReview out. Synchronous, and free of HTTP.

mod defaults;
mod response;
mod review;
mod unchanged;

use std::panic::{AssertUnwindSafe, catch_unwind};

pub use defaults::Defaults;
pub use review::{Operation, Request};

use crate::catalog::Catalog;
use crate::finding::{Code, Detail, Finding, Levels, Report, Severity};
use crate::page::{Origin, Page, RequestedTool};
use crate::rules::grants::ObjectName;
use crate::rules::{self, breaks_crd_schema};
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

    pub fn denies_any(self, report: &Report) -> bool {
        report.counts.iter().any(|count| self.denies(count.severity))
    }
}

/// Gives the note on a page's missing grants. It must answer at once.
pub type GrantNotes = Box<dyn Fn(&ObjectName, &[RequestedTool]) -> Option<Finding> + Send + Sync>;

pub struct Policy {
    pub catalog: Catalog,
    pub enforcement: Enforcement,
    pub levels: Levels,
    pub defaults: Defaults,
    pub grant_notes: Option<GrantNotes>,
}

#[derive(Default)]
pub struct Decision {
    pub verdict: Verdict,
    pub report: Report,
    /// It is admitted only because enforcement is `warn`.
    pub would_deny: bool,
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
        let (text, _) = encoding_rs::UTF_8.decode_with_bom_removal(body);
        let request = Request::read(&text)?;
        let decision = catch_unwind(AssertUnwindSafe(|| self.decide(route, &request))).unwrap_or_else(|_| {
            let help = "this is a bug in agentui-webhook, so please report it with the page";
            let finding = Finding::on_spec(Code::InternalError, "the webhook failed while checking this page", help);
            self.unchecked(route, &request, finding)
        });
        record(&request, &decision);
        response::write(&request, &decision).map_err(|error| error.to_string())
    }

    fn decide(&self, route: Route, request: &Request) -> Decision {
        if !request.is_page_write() {
            return Decision::default();
        }
        let object = match request.page() {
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
        let page = Page::read(object, &self.catalog, Origin::Apiserver);
        let mut report = rules::check(&page, Detail::Messages, self.levels);
        if let Some(grant_notes) = self.grant_notes.as_ref().filter(|_| page.tools.names().next().is_some()) {
            let name = ObjectName { namespace: request.namespace.to_string(), name: request.name.to_string() };
            grant_notes(&name, &page.requested_tools()).into_iter().for_each(|note| report.push(note));
        }
        report
    }

    /// The old object is read only where it could change the verdict.
    fn judge(&self, request: &Request, report: Report) -> Decision {
        let verdict = match self.enforcement.denies_any(&report) {
            false => Verdict::Allowed,
            true if request.leaves_spec_unchanged() => Verdict::Unchanged,
            true => Verdict::Denied(self.enforcement),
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
        if self.enforcement.denies_any(&report) {
            Decision { verdict: Verdict::Denied(self.enforcement), report, ..Decision::default() }
        } else {
            Decision { verdict: Verdict::Allowed, report, patch, would_deny: false }
        }
    }

    /// For a page that could not be checked. Denying it is left to /validate.
    fn unchecked(&self, route: Route, request: &Request, finding: Finding) -> Decision {
        match route {
            Route::Validate => self.judge(request, finding.into()),
            Route::Mutate => Decision::default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn answer_after_panic(route: Route, enforcement: Enforcement, old_spec: Value) -> Value {
        let grant_notes: GrantNotes = Box::new(|_, _| panic!("a bug"));
        let policy = Policy {
            catalog: Catalog::builtin(),
            enforcement,
            levels: Levels::default(),
            defaults: Defaults::default(),
            grant_notes: Some(grant_notes),
        };
        let request =
            json!({"uid": "u", "operation": "UPDATE", "object": {"spec": spec()}, "oldObject": {"spec": old_spec}});
        let body = policy.answer(route, json!({"request": request}).to_string().as_bytes(), |_, _| ()).unwrap();
        let response = serde_json::from_slice::<Value>(&body).unwrap()["response"].take();
        assert_eq!(response["uid"], "u");
        response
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
