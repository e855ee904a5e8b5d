//! The metrics of stored pages. Each page is counted when something changes, and a scrape only adds up.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, PoisonError};

use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, EncodeMetric};
use prometheus_client::metrics::MetricType;
use prometheus_client::metrics::gauge::ConstGauge;

use super::assessment::{Assessment, Verdict};
use super::stored_page::StoredPage;
use crate::bundle::Classes;
use crate::cluster::cache::{Cache, Item};
use crate::cluster::kind::Resource;
use crate::finding::Code;
use crate::heap;

/// A page adds these counts to the metrics.
#[derive(Debug, Default)]
pub struct PageCounts {
    pub verdict: Verdict,
    findings: Vec<(Code, usize)>,
    dead_tools: usize,
}

impl PageCounts {
    pub fn of(assessment: &Assessment, classes: Option<&Classes>) -> PageCounts {
        let mut findings: Vec<_> = assessment.counts().map(|count| (count.code, count.times)).collect();
        findings.shrink_to_fit();
        PageCounts { verdict: assessment.verdict(classes), findings, dead_tools: assessment.dead_tools() }
    }

    /// Returns the most memory that the counts of a page with this many codes of its own can take.
    pub fn most_bytes(own_codes: usize) -> usize {
        const CODES_OF_BUNDLE: usize = 10;
        heap::block((own_codes + CODES_OF_BUNDLE) * size_of::<(Code, usize)>())
    }
}

#[derive(Debug)]
pub struct Counts {
    pub cache: Arc<Cache<StoredPage>>,
    /// The counts are whole while the cache is current, and every page has been counted since it became so.
    pub are_whole: Arc<AtomicBool>,
}

/// The value of each series of one metric, by its labels.
#[derive(Default)]
struct Tally<'a>(BTreeMap<Vec<(&'static str, &'a str)>, usize>);

impl<'a> Tally<'a> {
    fn add(&mut self, labels: &[(&'static str, &'a str)], count: usize) {
        *self.0.entry(labels.to_vec()).or_default() += count;
    }

    fn encode(self, out: &mut DescriptorEncoder, name: &str, help: &str) -> fmt::Result {
        let mut family = out.encode_descriptor(name, help, None, MetricType::Gauge)?;
        for (labels, count) in self.0 {
            ConstGauge::new(count as i64).encode(family.encode_family(&labels)?)?;
        }
        Ok(())
    }
}

impl Collector for Counts {
    fn encode(&self, mut out: DescriptorEncoder) -> fmt::Result {
        // Zeros would say that all is well, and old counts that nothing has changed.
        if !self.are_whole.load(Ordering::Relaxed) {
            return Ok(());
        }
        let mut pages = Tally::default();
        let mut by_namespace = Tally::default();
        let mut findings = Tally::default();
        let mut dead_tools = Tally::default();
        for verdict in Verdict::ALL {
            pages.add(&[("verdict", verdict.as_str())], 0);
        }
        let store = self.cache.store();
        for (name, objects) in store.namespaces() {
            let namespace = ("namespace", name.as_str());
            for (_, item) in objects.all(Resource::Pages) {
                let Item::Page(page) = item else { continue };
                let counts = page.counts.lock().unwrap_or_else(PoisonError::into_inner);
                pages.add(&[("verdict", counts.verdict.as_str())], 1);
                for verdict in Verdict::ALL {
                    by_namespace
                        .add(&[namespace, ("verdict", verdict.as_str())], usize::from(verdict == counts.verdict));
                }
                for (code, times) in &counts.findings {
                    findings.add(&[("code", code.as_str())], *times);
                }
                dead_tools.add(&[namespace], counts.dead_tools);
            }
        }
        pages.encode(&mut out, "stored_pages", "Stored pages, by what the policy and the platform make of them")?;
        by_namespace.encode(&mut out, "stored_pages_by_namespace", "Stored pages, by namespace and verdict")?;
        findings.encode(&mut out, "stored_findings", "Findings in stored pages")?;
        dead_tools.encode(&mut out, "stored_dead_tools", "Tools of stored pages whose calls fail")
    }
}
