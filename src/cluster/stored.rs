//! The pages that a cluster holds, as the observer keeps them, and their metrics.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, EncodeMetric};
use prometheus_client::metrics::MetricType;
use prometheus_client::metrics::gauge::ConstGauge;

use super::cache::Cache;
use super::health::State;
use super::neighbours::NeighbourCaches;
use super::status::{Digest, Status};
use super::watched::{Store, Watched};
use crate::bundle::review;
use crate::catalog::Catalog;
use crate::resource::{ObjectName, PAGE_KIND, PAGE_PLURAL};

#[derive(Debug)]
pub struct StoredPage {
    pub resource_version: Option<String>,
    pub generation: Option<i64>,
    pub status: Status,
    pub digest: Digest,
}

impl StoredPage {
    pub fn read(object: Watched<PageStore>, catalog: &Catalog) -> StoredPage {
        StoredPage {
            digest: Digest::of(object.document.root(), object.name(), catalog),
            resource_version: object.metadata.resource_version,
            generation: object.metadata.generation,
            status: object.status,
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct PageStore(pub BTreeMap<ObjectName, Arc<StoredPage>>);

impl Store for PageStore {
    const KIND: &str = PAGE_KIND;
    const PLURAL: &str = PAGE_PLURAL;
    const TITLE: &str = "AgentUIs";
    const WITHOUT_IT: &str = "pages are not observed";
    type Status = Status;
    type Item = StoredPage;

    fn set(&mut self, name: ObjectName, page: Option<StoredPage>) -> Vec<ObjectName> {
        match page {
            Some(page) => self.0.insert(name.clone(), page.into()),
            None => self.0.remove(&name),
        };
        vec![name]
    }
}

/// Counts at each scrape, and so follows every change of a page, a class or a server.
#[derive(Debug)]
pub struct Counts {
    pub pages: Arc<Cache<PageStore>>,
    pub neighbours: Arc<NeighbourCaches>,
}

impl Collector for Counts {
    fn encode(&self, mut out: DescriptorEncoder) -> fmt::Result {
        // Zeros would say that all is well, and old counts that nothing has changed.
        if self.pages.state() != State::Current {
            return Ok(());
        }
        let (mut verdicts, mut codes) = (BTreeMap::from([("allowed", 0), ("denied", 0)]), BTreeMap::new());
        for (name, page) in self.pages.look_up(|pages| Some(pages.0.clone())).found().unwrap_or_default() {
            *verdicts.entry(if page.digest.is_valid() { "allowed" } else { "denied" }).or_default() += 1;
            for (code, times) in &page.digest.findings {
                *codes.entry(code.as_str()).or_default() += *times as i64;
            }
            for group in review(&page.digest.usage, &name, &*self.neighbours) {
                *codes.entry(group.first.problem.code().as_str()).or_default() += 1;
            }
        }
        let families = [
            ("stored_pages", "Stored pages, by the verdict that a write of them would get", "verdict", verdicts),
            ("stored_findings", "Findings in stored pages", "code", codes),
        ];
        for (name, help, label, counts) in families {
            let mut family = out.encode_descriptor(name, help, None, MetricType::Gauge)?;
            for (value, count) in counts {
                ConstGauge::<i64>::new(count).encode(family.encode_family(&[(label, value)])?)?;
            }
        }
        Ok(())
    }
}
