//! One watch cache for any of our kinds, on kube's watcher and its backoff.

use std::future::ready;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::time::{Duration, Instant};

use backon::ExponentialBuilder;
use futures::StreamExt;
use kube::runtime::WatchStreamExt;
use kube::runtime::watcher::{self, Event, ExponentialBackoff, watcher};
use kube::{Api, Client};
use prometheus_client::metrics::gauge::Gauge;
use tokio::sync::Notify;

use super::health::{Failure, Health, Signal, State};
use super::watched::{Store, Watched};
use super::{Connection, LastError, explain};
use crate::bundle::Lookup;
use crate::resource::{API_VERSION, ObjectName};

/// Objects in one answer to a list. They may be megabytes each.
const PAGE_SIZE: u32 = 20;

/// Access is checked only when a watch starts, so this bounds how long a loss of it goes unseen.
/// It bounds the same for a connection that has gone silent, since kube gives up on a watch that outlasts it.
const WATCH_SECONDS: u32 = 45;

/// kube's own pauses grow to a minute, and we must be back soon after the apiserver is.
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(3);

/// Tells which pages may need another status.
pub enum Change {
    Pages(Vec<ObjectName>),
    Everything,
}

#[derive(Debug)]
pub struct Cache<S> {
    inner: RwLock<Inner<S>>,
    is_known: Gauge,
}

#[derive(Debug, Default)]
struct Inner<S> {
    store: S,
    health: Health,
}

impl<S: Store> Cache<S> {
    pub fn new(is_known: Gauge) -> Self {
        Cache { inner: RwLock::default(), is_known }
    }

    pub fn state(&self) -> State {
        self.read().health.state
    }

    /// `find` runs under the lock, so it should only copy something out.
    pub fn look_up<T>(&self, find: impl FnOnce(&S) -> Option<T>) -> Lookup<T> {
        let inner = self.read();
        if inner.health.has_objects() { find(&inner.store).into() } else { Lookup::Unknown }
    }

    /// Keeps the cache current for ever. Neither function is called under the lock.
    pub async fn follow(
        &self,
        connection: &Arc<Connection>,
        digest: impl Fn(Watched<S>) -> Option<S::Item>,
        on_change: impl Fn(Change),
    ) {
        let mut follower = Follower {
            cache: self,
            digest,
            on_change,
            listed: S::default(),
            last_error: LastError::default(),
            has_watched: false,
        };
        loop {
            follower.watch(connection).await;
            tokio::time::sleep(LONGEST_PAUSE).await;
        }
    }

    fn read(&self) -> RwLockReadGuard<'_, Inner<S>> {
        self.inner.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self) -> RwLockWriteGuard<'_, Inner<S>> {
        self.inner.write().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Follower<'c, S, D, C> {
    cache: &'c Cache<S>,
    digest: D,
    on_change: C,
    /// The objects of a list that is under way. They replace the cache's only once it is complete.
    listed: S,
    last_error: LastError,
    has_watched: bool,
}

impl<S: Store, D: Fn(Watched<S>) -> Option<S::Item>, C: Fn(Change)> Follower<'_, S, D, C> {
    /// Returns when only a new list can help. After any other error, kube's watcher resumes where it was.
    async fn watch(&mut self, connection: &Arc<Connection>) {
        let accepted = Arc::new(Notify::new());
        let notifier = accepted.clone();
        let client = connection.client(move || notifier.notify_one());
        let config = watcher::Config::default().page_size(PAGE_SIZE).timeout(WATCH_SECONDS);
        let pauses =
            ExponentialBuilder::new().with_min_delay(FIRST_PAUSE).with_max_delay(LONGEST_PAUSE).without_max_times();
        // `Init` comes before each try at a list, and would reset the backoff.
        let events = watcher(Api::<Watched<S>>::all(client.clone()), config)
            .filter(|event| ready(!matches!(event, Ok(Event::Init))))
            .backoff(ExponentialBackoff::from(pauses));
        let mut events = pin!(events);
        loop {
            let event = tokio::select! {
                biased;
                () = accepted.notified() => {
                    self.watch_is_accepted();
                    continue;
                }
                event = events.next() => event,
            };
            match event {
                Some(Ok(event)) => self.apply(event),
                // The version that we have is too old, so the watcher lists again.
                Some(Err(watcher::Error::WatchError(status))) if status.code == 410 => {}
                Some(Err(error)) => {
                    let is_stuck = matches!(error, watcher::Error::WatchError(_));
                    self.fail(diagnose::<S>(&client, error).await);
                    if is_stuck {
                        return;
                    }
                }
                None => return,
            }
        }
    }

    fn apply(&mut self, event: Event<Watched<S>>) {
        match event {
            Event::Init => {}
            Event::InitApply(object) => {
                let (name, item) = (object.name(), self.digest(object));
                self.listed.set(name, item);
            }
            Event::InitDone => {
                // The old objects are freed after the lock is released.
                let _old = std::mem::replace(&mut self.cache.write().store, std::mem::take(&mut self.listed));
                self.signal(Signal::Succeeded);
                (self.on_change)(Change::Everything);
            }
            Event::Apply(object) => self.set(object.name(), self.digest(object)),
            Event::Delete(object) => self.set(object.name(), None),
        }
    }

    /// An object on which we panic is left out, so that it cannot stop the watch for all others.
    fn digest(&self, object: Watched<S>) -> Option<S::Item> {
        let ObjectName { namespace, name } = object.name();
        catch_unwind(AssertUnwindSafe(|| (self.digest)(object))).unwrap_or_else(|_| {
            tracing::error!(
                kind = S::KIND,
                namespace,
                name,
                "this object is left out because of a bug; please report it"
            );
            None
        })
    }

    fn set(&self, name: ObjectName, item: Option<S::Item>) {
        let pages = self.cache.write().store.set(name, item);
        (self.on_change)(Change::Pages(pages));
    }

    fn watch_is_accepted(&mut self) {
        self.signal(Signal::Succeeded);
        if self.last_error.clear() || !self.has_watched {
            tracing::info!("watching {}", S::TITLE);
        }
        self.has_watched = true;
    }

    fn fail(&mut self, (failure, cause): (Failure, String)) {
        // A list that has failed starts again from its first object.
        self.listed = S::default();
        if self.last_error.is_new(&cause) {
            tracing::warn!(cause, "{} until {} can be read", S::WITHOUT_IT, S::TITLE);
        }
        self.signal(Signal::Failed(failure));
    }

    fn signal(&self, signal: Signal) {
        let before = self.cache.read().health;
        let after = before.next(signal, Instant::now());
        self.cache.write().health = after;
        self.cache.is_known.set(after.is_up_to_date().into());
        if after.state != before.state {
            (self.on_change)(Change::Everything);
        }
    }
}

/// Returns what sort of failure an error is, and its cause in words.
async fn diagnose<S: Store>(client: &Client, error: watcher::Error) -> (Failure, String) {
    let (watcher::Error::InitialListFailed(error) | watcher::Error::WatchStartFailed(error)) = error else {
        return (Failure::Unreachable, error.to_string());
    };
    let code = if let kube::Error::Api(status) = &error { Some(status.code) } else { None };
    // Access is checked before existence, but anyone may ask which kinds there are.
    if code == Some(404) || (code == Some(403) && lacks_crd(client, S::PLURAL).await) {
        return (Failure::NoCrd, format!("the {} CRD is not installed", S::KIND));
    }
    let failure = if matches!(code, None | Some(410 | 429 | 503)) { Failure::Unreachable } else { Failure::Refused };
    (failure, format!("{:#}", explain(error)))
}

async fn lacks_crd(client: &Client, plural: &str) -> bool {
    match client.list_api_group_resources(API_VERSION).await {
        Ok(list) => !list.resources.iter().any(|resource| resource.name == plural),
        Err(error) => matches!(error, kube::Error::Api(status) if status.code == 404),
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use serde_json::json;

    use super::*;

    #[derive(Debug, Clone, Default)]
    struct Names(Vec<String>);

    impl Store for Names {
        const KIND: &str = "Name";
        const PLURAL: &str = "names";
        const TITLE: &str = "Names";
        const WITHOUT_IT: &str = "nothing is named";
        type Status = ();
        type Item = ();

        fn set(&mut self, name: ObjectName, item: Option<()>) -> Vec<ObjectName> {
            self.0.retain(|known| *known != name.name);
            self.0.extend(item.map(|()| name.name));
            Vec::new()
        }
    }

    fn object(name: &str) -> Watched<Names> {
        serde_json::from_value(json!({"metadata": {"name": name}})).unwrap()
    }

    #[test]
    fn a_list_counts_once_it_is_whole_and_a_panic_costs_one_object() {
        let (cache, changes) = (Cache::<Names>::new(Gauge::default()), Cell::new(0));
        let names = || cache.look_up(|names| Some(names.0.join(" ")));
        let mut follower = Follower {
            cache: &cache,
            digest: |object: Watched<Names>| if object.name().name == "bug" { panic!("a bug") } else { Some(()) },
            on_change: |_| {
                assert!(cache.inner.try_write().is_ok(), "called under the lock");
                changes.set(changes.get() + 1);
            },
            listed: Names::default(),
            last_error: LastError::default(),
            has_watched: false,
        };
        for name in ["a", "bug", "b"] {
            follower.apply(Event::InitApply(object(name)));
        }
        assert_eq!((names(), changes.get()), (Lookup::Unknown, 0));
        for event in [Event::InitDone, Event::Apply(object("bug")), Event::Delete(object("a"))] {
            follower.apply(event);
        }
        assert_eq!(names(), Lookup::Found("b".into()));

        follower.apply(Event::InitApply(object("gone")));
        follower.fail((Failure::Unreachable, "down".into()));
        follower.apply(Event::InitApply(object("c")));
        assert_eq!(names(), Lookup::Found("b".into()));
        let before = changes.get();
        follower.apply(Event::InitDone);
        assert_eq!((names(), changes.get()), (Lookup::Found("c".into()), before + 1));
    }
}
