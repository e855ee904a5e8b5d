//! Watches AgentUIs, counts their findings, and writes their status and their reports.

mod assessment;
mod counts;
mod pace;
mod pages;
mod reports;
mod status;
mod status_writes;
mod stored_page;
mod writer;

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use assessment::{Assessment, Verdict};
use counts::Counts;
use futures::future::OptionFuture;
use kube::Client;
use pages::Pages;
use prometheus_client::registry::Registry;
use reports::Reports;
use stored_page::StoredPage;
use tokio::sync::Notify;
use tokio::task::yield_now;
use tokio::time::{Instant, sleep};
use writer::Writer;

use super::cache::{Cache, Item};
use super::kind::{PAGES, Resource};
use super::watch::{Object, Owner, Watches};
use crate::catalog::Catalog;
use crate::clock::today;
use crate::finding::Report;
use crate::judge::Context;
use crate::policy::Policy;
use crate::resource::ObjectName;

const DATE_CHECK_PAUSE: Duration = Duration::from_secs(10);

pub struct Options {
    pub writes_status: bool,
    pub writes_reports: bool,
    pub cache_budget: usize,
}

pub struct Observer {
    pages: Pages,
    catalog: Catalog,
    status: Option<Writer>,
    reports: Option<Reports>,
    to_recount: Mutex<BTreeSet<ObjectName>>,
    needs_recount: Notify,
    has_whole_counts: Arc<AtomicBool>,
}

impl Observer {
    pub fn new(options: &Options, policy: Arc<Policy>, catalog: Catalog, registry: &mut Registry) -> Self {
        let mut resources = vec![Resource::Pages, Resource::Classes, Resource::Servers];
        if options.writes_reports {
            resources.push(Resource::Reports);
        }
        let cache = Arc::new(Cache::new(options.cache_budget, &resources, registry));
        let has_whole_counts = Arc::<AtomicBool>::default();
        registry.register_collector(Box::new(Counts { cache: cache.clone(), are_whole: has_whole_counts.clone() }));
        Observer {
            pages: Pages { cache, policy },
            catalog,
            status: options.writes_status.then(|| Writer::new("status", registry)),
            reports: options.writes_reports.then(|| Reports::new(registry)),
            to_recount: Mutex::default(),
            needs_recount: Notify::new(),
            has_whole_counts,
        }
    }

    /// Says why the observer is not ready, if it is not.
    pub fn obstacle(&self) -> Option<&'static str> {
        let is_counted = self.has_whole_counts.load(Ordering::Relaxed);
        self.pages.obstacle().or((!is_counted).then_some("pages are not counted yet"))
    }

    /// Does the work, and never ends.
    pub async fn run(self: Arc<Self>, client: Client) {
        let watches = Watches::new(&*self, client.clone());
        let write_status = async |page: &ObjectName| status_writes::write(page, &self.pages, &client).await;
        let status = self.status.as_ref().map(|writer| writer.run(write_status));
        let reports = self.reports.as_ref().map(|reports| reports.run(&watches, &self.pages, &client));
        tokio::join!(
            self.follow_pages(&watches),
            watches.follow_neighbours(),
            self.keep_counts(),
            OptionFuture::from(status),
            OptionFuture::from(reports),
        );
    }

    /// Pages are judged as they are read, so all are read again when a waiver lapses.
    async fn follow_pages(&self, watches: &Watches<'_, Observer>) {
        loop {
            let last_day = self.pages.policy.next_waiver_end(today());
            let until_it_lapses = async {
                while last_day.is_none_or(|last_day| today() <= last_day) {
                    sleep(DATE_CHECK_PAUSE).await;
                }
            };
            tokio::select! {
                () = watches.follow(PAGES) => {}
                () = until_it_lapses => {}
            }
        }
    }

    async fn keep_counts(&self) {
        loop {
            self.needs_recount.notified().await;
            let can_count = self.pages.obstacle().is_none();
            let names = std::mem::take(&mut *self.to_recount.lock().unwrap_or_else(PoisonError::into_inner));
            for name in names {
                if let Some(page) = self.pages.cache.page(&name).found() {
                    // A panic is logged where it happens, and the other pages go on.
                    let _ = catch_unwind(AssertUnwindSafe(|| self.pages.recount(&name, &page)));
                }
                yield_now().await;
            }
            self.has_whole_counts.store(can_count && self.pages.obstacle().is_none(), Ordering::Relaxed);
        }
    }

    fn recount(&self, pages: impl IntoIterator<Item = ObjectName>) {
        self.to_recount.lock().unwrap_or_else(PoisonError::into_inner).extend(pages);
        self.needs_recount.notify_one();
    }

    fn rewrite(&self, page: &ObjectName) {
        for writer in self.status.iter().chain(self.reports.as_ref().map(|reports| &reports.writer)) {
            writer.add(page.clone(), Instant::now());
        }
    }
}

/// Whether an observer counts this stored object as denied. Tests compare that with the webhook's verdict.
pub fn counts_as_denied(object: &str, catalog: &Catalog, policy: &Policy) -> bool {
    let Ok(object) = Object::read(object) else { return false };
    let page = StoredPage::read(&object, &Context { policy, ..Context::new(catalog) }, false);
    Assessment { page: &page, of_bundle: Report::default() }.verdict(None) == Verdict::Denied
}

impl Owner for Observer {
    type Page = StoredPage;

    const WITHOUT_PAGES: &str = "pages are not observed";

    fn cache(&self) -> &Cache<StoredPage> {
        &self.pages.cache
    }

    fn read_page(&self, object: &Object) -> StoredPage {
        let context = Context { policy: &self.pages.policy, today: today(), ..Context::new(&self.catalog) };
        let mut page = StoredPage::read(object, &context, self.reports.is_some());
        let name = object.name();
        if let Some(earlier) = self.pages.cache.page(&name).found().filter(|earlier| earlier.uid == page.uid) {
            page.paces = earlier.paces.clone();
        }
        self.pages.recount(&name, &page);
        page
    }

    fn read_report(&self, object: &Object) -> Option<Item<StoredPage>> {
        reports::read(object).map(|report| Item::Report(report.into()))
    }

    fn on_change(&self, name: &ObjectName, item: &Item<StoredPage>) {
        let classes = match item {
            Item::Page(_) => return self.rewrite(name),
            Item::Report(report) => return self.rewrite(&name.beside(&report.page)),
            Item::Class(class) => vec![class.clone()],
            Item::Server(_) => self.pages.cache.classes_with(name),
        };
        for page in classes.iter().filter_map(|class| class.page.as_ref()) {
            let page = name.beside(page);
            self.rewrite(&page);
            self.recount([page]);
        }
    }

    fn on_any_change(&self) {
        if self.pages.obstacle().is_some() {
            self.has_whole_counts.store(false, Ordering::Relaxed);
        }
        let pages = self.pages.names();
        for page in &pages {
            self.rewrite(page);
        }
        self.recount(pages);
    }
}
