//! Metrics of the pages that a cluster holds, counted at each scrape.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use kube::runtime::reflector::Store;
use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, EncodeMetric};
use prometheus_client::metrics::MetricType;
use prometheus_client::metrics::gauge::ConstGauge;

use super::object::Object;
use super::status::Digest;

#[derive(Debug, Clone)]
pub struct Stored {
    pub pages: Store<Object<Digest>>,
    pub is_listed: Arc<AtomicBool>,
}

impl Collector for Stored {
    fn encode(&self, mut out: DescriptorEncoder) -> fmt::Result {
        // Zeros would say that all is well.
        if !self.is_listed.load(Ordering::Relaxed) {
            return Ok(());
        }
        let (mut verdicts, mut codes) = (BTreeMap::from([("allowed", 0), ("denied", 0)]), BTreeMap::new());
        for page in self.pages.state() {
            *verdicts.entry(if page.digest.is_valid() { "allowed" } else { "denied" }).or_default() += 1;
            for (code, times) in &page.digest.findings {
                *codes.entry(code.as_str()).or_default() += *times as i64;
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
