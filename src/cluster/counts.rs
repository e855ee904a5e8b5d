//! The metrics of stored pages. They are counted at each scrape, and so follow every change and the date.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, EncodeMetric};
use prometheus_client::metrics::MetricType;
use prometheus_client::metrics::gauge::ConstGauge;

use super::assessment::Verdict;
use super::stored::StoredPages;
use crate::clock::today;

#[derive(Debug)]
pub struct Counts(pub Arc<StoredPages>);

/// This holds the value of each series of one metric, by its labels.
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
        if self.0.obstacle().is_some() {
            return Ok(());
        }
        let (names, today) = (self.0.names(), today());
        let [mut pages, mut by_namespace, mut findings, mut dead_tools] = <[Tally; 4]>::default();
        for verdict in Verdict::ALL {
            pages.add(&[("verdict", verdict.as_str())], 0);
        }
        for name in &names {
            let Some(page) = self.0.page(name) else { continue };
            let (assessment, namespace) = (self.0.assess(name, &page, today), ("namespace", name.namespace.as_str()));
            let own_verdict = assessment.verdict();
            pages.add(&[("verdict", own_verdict.as_str())], 1);
            for verdict in Verdict::ALL {
                by_namespace.add(&[namespace, ("verdict", verdict.as_str())], usize::from(verdict == own_verdict));
            }
            for count in assessment.counts() {
                findings.add(&[("code", count.ruling.code.as_str())], count.times);
            }
            dead_tools.add(&[namespace], assessment.dead_tools());
        }
        pages.encode(&mut out, "stored_pages", "Stored pages, by what the policy and the platform make of them")?;
        by_namespace.encode(&mut out, "stored_pages_by_namespace", "Stored pages, by namespace and verdict")?;
        findings.encode(&mut out, "stored_findings", "Findings in stored pages")?;
        dead_tools.encode(&mut out, "stored_dead_tools", "Tools of stored pages whose calls fail")
    }
}
