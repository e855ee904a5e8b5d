//! What the observer keeps of a stored page, in place of its spec.

use std::sync::{Arc, Mutex};

use super::counts::PageCounts;
use super::pace::Paces;
use super::status::{OwnStatus, Status};
use crate::bundle::Usage;
use crate::cluster::cache::CachedPage;
use crate::cluster::watch::Object;
use crate::finding::{Code, Count, Detail, Finding, Judgement};
use crate::heap;
use crate::judge::{Checked, Context, check};
use crate::rules::Input;
use crate::text::one_line;

/// With these two limits, a report stays far below what etcd stores.
pub const MAX_LINES: usize = 50;
const MAX_MESSAGE: usize = 1000;

#[derive(Debug)]
pub struct StoredPage {
    pub uid: String,
    pub resource_version: String,
    pub generation: Option<i64>,
    /// The status that the page has in the cluster.
    pub status: Status,
    pub own_status: OwnStatus,
    pub usage: Usage,
    /// The page's own findings, which do not depend on classes and servers, as the judge has counted them.
    pub own_counts: Vec<Count>,
    /// The first of those findings. They are kept only for reports.
    pub own_lines: Vec<Line>,
    /// The page adds these counts to the metrics, as of the last recount.
    pub counts: Mutex<PageCounts>,
    /// All versions of one page share their paces.
    pub paces: Arc<Paces>,
}

/// A finding as a report shows it.
#[derive(Debug, Clone)]
pub struct Line {
    pub code: Code,
    pub judgement: Judgement,
    pub message: Box<str>,
}

impl Line {
    pub fn new(finding: &Finding, message: &str) -> Line {
        let message = one_line(message, MAX_MESSAGE) + &finding.remark;
        Line { code: finding.code, judgement: finding.judgement, message: message.into() }
    }
}

impl StoredPage {
    /// `context` holds the policy and no neighbours.
    pub fn read(object: &Object, context: &Context, keeps_lines: bool) -> StoredPage {
        let document = object.document();
        let input = || Input::Stored { object: document.root(), name: object.name() };
        let detail = if keeps_lines { Detail::Messages } else { Detail::Counts };
        let Checked { page, report } = check(input(), context, detail);
        let own_status = if report.platform_errors() == 0 {
            OwnStatus::valid(&page, document.root())
        } else {
            // Status follows the platform, which knows nothing of a policy.
            OwnStatus::invalid(&check(input(), &context.without_policy(), Detail::Messages))
        };

        let mut shown: Vec<_> = report.findings().iter().collect();
        shown.sort_by_key(|finding| (!finding.judgement.blocks, finding.judgement.excuse.is_some()));
        let line =
            |finding: &Finding| Line::new(finding, &format!("{}: {}; {}", finding.path, finding.problem, finding.help));
        StoredPage {
            uid: object.metadata.uid.clone(),
            resource_version: object.metadata.resource_version.clone(),
            generation: object.metadata.generation,
            status: serde_json::from_str(object.status).unwrap_or_default(),
            own_status,
            usage: Usage::of(&page),
            own_lines: shown.iter().take(MAX_LINES).map(|finding| line(finding)).collect(),
            own_counts: report.counts.clone(),
            counts: Mutex::default(),
            paces: Arc::default(),
        }
    }
}

impl CachedPage for StoredPage {
    fn bytes(&self) -> usize {
        /// A page's name may wait in each of three queues.
        const QUEUE_BYTES: usize = 3 * 256;
        let names = heap::text(&self.uid) + heap::text(&self.resource_version);
        let messages: usize = self.own_lines.iter().map(|line| heap::text(&line.message)).sum();
        let findings = heap::list(&self.own_lines) + messages + heap::list(&self.own_counts);
        let counts = PageCounts::most_bytes(self.own_counts.len());
        let status = self.status.bytes() + self.own_status.bytes();
        names + findings + counts + status + self.usage.bytes() + heap::shared::<Paces>() + QUEUE_BYTES
    }
}
