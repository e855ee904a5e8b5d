//! Follows one kind: lists it, watches it, and lists it again whenever the watch may have missed something.

use std::ops::ControlFlow;
use std::time::Duration;

use futures::AsyncBufRead;
use tokio::time::{Instant, sleep, sleep_until};

use super::api::Events;
use super::object::{Event, Object};
use super::{Followed, Owner, Watches};
use crate::cluster::cache::Item;
use crate::cluster::cache::health::{Failure, Signal};
use crate::cluster::kind::{Kind, Resource};
use crate::cluster::{LastError, explain};

/// The pause after a failure doubles between these. It stays short, since we must be back soon after the apiserver is.
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(3);

struct Follower<'w, O> {
    watches: &'w Watches<'w, O>,
    kind: Kind,
    last_error: LastError,
    has_watched: bool,
    pause: Duration,
}

impl<O: Owner> Watches<'_, O> {
    /// Keeps the objects of one kind current, and never ends.
    pub async fn follow(&self, kind: Kind) {
        let mut follower =
            Follower { watches: self, kind, last_error: LastError::default(), has_watched: false, pause: FIRST_PAUSE };
        loop {
            match follower.list().await {
                Ok(version) => follower.watch_from(version).await,
                Err(error) => follower.fail(error).await,
            }
        }
    }
}

impl<O: Owner> Follower<'_, O> {
    async fn list(&self) -> kube::Result<String> {
        let cache = self.watches.owner.cache();
        let resource = self.kind.resource;
        self.set_listing(true);
        cache.change(|store| store.begin_list(resource));
        let put = |object: &Object| {
            let item = self.item(object);
            cache.change(|store| store.set(resource, &object.name(), item));
            ControlFlow::Continue(())
        };
        let version = self.watches.api.list(self.kind, None, put).await?;
        cache.change(|store| store.end_list(resource));
        self.set_listing(false);
        cache.signal(resource, Signal::Succeeded);
        self.watches.owner.on_any_change();
        Ok(version)
    }

    /// Renews the watch until a new list is needed.
    async fn watch_from(&mut self, mut version: String) {
        let mut has_failed = false;
        loop {
            let start = Instant::now();
            let result = match self.watches.api.watch(self.kind, &version).await {
                // etcd may have been restored meanwhile. A watch then goes on without an error, and misses events.
                Ok(_) if has_failed => return,
                Ok(events) => self.apply_all(events, &mut version).await,
                Err(error) => Err(error),
            };
            sleep_until(start + FIRST_PAUSE).await;
            match result {
                Ok(()) if self.has_gone_back(&version).await => return,
                Ok(()) => {}
                // The version that we have is too old for the apiserver, or too new.
                Err(kube::Error::Api(status)) if matches!(status.code, 410 | 504) => return sleep(FIRST_PAUSE).await,
                Err(error) => {
                    has_failed = true;
                    self.fail(error).await;
                }
            }
        }
    }

    async fn apply_all(
        &mut self,
        mut events: Events<impl AsyncBufRead + Unpin>,
        version: &mut String,
    ) -> kube::Result<()> {
        self.watch_is_accepted();
        while let Some(line) = events.next().await? {
            let line = String::from_utf8_lossy(&line);
            let object = match Event::read(&line)? {
                Event::Applied(object) => {
                    self.apply(&object, self.item(&object));
                    object
                }
                Event::Deleted(object) => {
                    self.apply(&object, None);
                    object
                }
                Event::Bookmark(object) => object,
            };
            *version = object.metadata.resource_version;
        }
        Ok(())
    }

    fn apply(&self, object: &Object, item: Option<Item<O::Page>>) {
        let owner = self.watches.owner;
        let name = object.name();
        let new = item.clone();
        let old = owner.cache().change(|store| store.set(self.kind.resource, &name, item));
        for version in old.iter().chain(&new) {
            owner.on_change(&name, version);
        }
    }

    fn item(&self, object: &Object) -> Option<Item<O::Page>> {
        let is_wanted = self.watches.owner.cache().store().takes(&object.metadata.namespace);
        if is_wanted { self.watches.item(self.kind.resource, object) } else { None }
    }

    /// Whether the cluster's version is older than ours, as it is after etcd was restored from a backup.
    async fn has_gone_back(&self, ours: &str) -> bool {
        // An apiserver that cannot answer this fails the next watch too.
        let theirs = self.watches.api.current_version(self.kind).await.unwrap_or_default();
        matches!((theirs.parse::<u128>(), ours.parse::<u128>()), (Ok(theirs), Ok(ours)) if theirs < ours)
    }

    fn set_listing(&self, is_listing: bool) {
        self.watches.followed.borrow_mut().insert(self.kind.resource, Followed { kind: self.kind, is_listing });
    }

    fn watch_is_accepted(&mut self) {
        self.signal(Signal::Succeeded);
        if self.last_error.clear() || !self.has_watched {
            tracing::info!("watching {}", self.kind.resource.title());
        }
        self.has_watched = true;
        self.pause = FIRST_PAUSE;
    }

    /// Records a failure, and pauses before the next try.
    async fn fail(&mut self, error: kube::Error) {
        let (failure, cause) = self.diagnose(error).await;
        if self.last_error.is_new(&cause) {
            let effect = match self.kind.resource {
                Resource::Pages => O::WITHOUT_PAGES,
                Resource::Classes => "grants are unknown",
                Resource::Servers => "tools are not checked against their servers",
                Resource::Reports => "no reports are written",
            };
            tracing::warn!(cause, "{effect} until {} can be read", self.kind.resource.title());
        }
        self.signal(Signal::Failed(failure));
        sleep(self.pause).await;
        self.pause = LONGEST_PAUSE.min(2 * self.pause);
    }

    fn signal(&self, signal: Signal) {
        let cache = self.watches.owner.cache();
        let before = cache.state(self.kind.resource);
        cache.signal(self.kind.resource, signal);
        if cache.state(self.kind.resource) != before {
            self.watches.owner.on_any_change();
        }
    }

    /// Returns what sort of failure an error is, and its cause in words.
    async fn diagnose(&self, error: kube::Error) -> (Failure, String) {
        let code = if let kube::Error::Api(status) = &error { Some(status.code) } else { None };
        // Access is checked before existence, but anyone may ask which kinds there are.
        let client = &self.watches.api.client;
        if code == Some(404) || (code == Some(403) && matches!(self.kind.is_installed(client).await, Ok(false))) {
            return (Failure::NoCrd, format!("the {} CRD is not installed", self.kind.name));
        }
        let is_refusal = !matches!(code, None | Some(410 | 429 | 500..));
        let failure = if is_refusal { Failure::Refused } else { Failure::Unreachable };
        (failure, format!("{:#}", explain(error)))
    }
}
