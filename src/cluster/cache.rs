//! One watch cache for any kind, on kube's watcher and its backoff.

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
use prometheus_client::registry::Registry;
use tokio::sync::Notify;

use super::health::{Failure, Health, Signal, State};
use super::watched::{Kind, Store, Watched};
use super::{Connection, LastError, explain};
use crate::bundle::Lookup;
use crate::metrics::add;
use crate::resource::ObjectName;

/// A list is fetched in batches, since its objects may be megabytes each.
const OBJECTS_PER_REQUEST: u32 = 20;

/// Access is checked only when a watch starts, so this bounds how long a loss of it goes unseen.
/// It bounds the same for a connection that has gone silent, since kube gives up on a watch that outlasts it.
const WATCH_SECONDS: u32 = 45;

/// kube's own pauses grow to a minute, and we must be back soon after the apiserver is.
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(3);

/// Tells which objects a change bears on.
pub enum Change {
    Of(Vec<ObjectName>),
    Everything,
}

#[derive(Debug)]
pub struct Cache<S> {
    inner: RwLock<Inner<S>>,
    up_to_date_gauge: Gauge,
}

#[derive(Debug, Default)]
struct Inner<S> {
    store: S,
    health: Health,
}

impl<S: Store> Cache<S> {
    /// `gauge` names the metric that tells whether the cache is up to date.
    pub fn new(registry: &mut Registry, gauge: &str) -> Self {
        let up_to_date_gauge =
            add(registry, gauge, &format!("1 while the cache of {} is filled and current", S::TITLE));
        Cache { inner: RwLock::default(), up_to_date_gauge }
    }

    pub fn state(&self) -> State {
        self.read().health.state
    }

    /// Empties the cache, so that it can follow another kind.
    pub fn clear(&self) {
        *self.write() = Inner::default();
    }

    /// `find` runs under the lock, so it should only copy something out.
    pub fn look_up<T>(&self, find: impl FnOnce(&S) -> Option<T>) -> Lookup<T> {
        let inner = self.read();
        if inner.health.can_answer() { find(&inner.store).into() } else { Lookup::Unknown }
    }

    /// Keeps the cache current for ever. Neither function is called under the lock.
    ///
    /// `digest` returns what to keep of an object, or `None` to leave it out.
    pub async fn follow(
        &self,
        connection: &Arc<Connection>,
        kind: Kind,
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
            follower.watch(connection, kind).await;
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
    async fn watch(&mut self, connection: &Arc<Connection>, kind: Kind) {
        let accepted = Arc::new(Notify::new());
        let notifier = accepted.clone();
        let client = connection.client(move || notifier.notify_one());
        let mut config = watcher::Config::default().page_size(OBJECTS_PER_REQUEST).timeout(WATCH_SECONDS);
        config.label_selector = S::LABEL.map(|(key, value)| format!("{key}={value}"));
        let pauses =
            ExponentialBuilder::new().with_min_delay(FIRST_PAUSE).with_max_delay(LONGEST_PAUSE).without_max_times();
        // `Init` comes before each try at a list, and would reset the backoff.
        let events = watcher(Api::<Watched<S>>::all_with(client.clone(), &kind), config)
            .filter(|event| ready(!matches!(event, Ok(Event::Init))))
            .backoff(ExponentialBackoff::from(pauses));
        let (mut events, mut is_inside_list) = (pin!(events), false);
        loop {
            let event = tokio::select! {
                biased;
                () = accepted.notified() => {
                    // The objects are too old to answer from, so a new list must come first.
                    if matches!(self.cache.state(), State::Refused | State::NoCrd) {
                        return;
                    }
                    self.watch_is_accepted();
                    continue;
                }
                event = events.next() => event,
            };
            match event {
                Some(Ok(event)) => {
                    is_inside_list = matches!(event, Event::InitApply(_));
                    self.apply(event);
                }
                // The version that we have is too old, so the watcher lists again.
                Some(Err(watcher::Error::WatchError(status))) if status.code == 410 => {}
                Some(Err(error)) => {
                    // The objects of a list that then fails have reset the backoff, so kube would retry too soon.
                    let needs_new_watcher = is_inside_list || would_recur(&error);
                    self.fail(diagnose(&client, kind, error).await);
                    if needs_new_watcher {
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
                cache = S::TITLE,
                namespace,
                name,
                "this object is left out because of a bug; please report it"
            );
            None
        })
    }

    fn set(&self, name: ObjectName, item: Option<S::Item>) {
        let names = self.cache.write().store.set(name, item);
        (self.on_change)(Change::Of(names));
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
        self.cache.up_to_date_gauge.set(after.is_up_to_date().into());
        if after.state != before.state {
            (self.on_change)(Change::Everything);
        }
    }
}

/// Whether kube would resume at the same version, and meet this error again.
fn would_recur(error: &watcher::Error) -> bool {
    match error {
        watcher::Error::WatchError(_) => true,
        watcher::Error::WatchStartFailed(kube::Error::Api(status)) => status.code == 410,
        _ => false,
    }
}

/// Returns what sort of failure an error is, and its cause in words.
async fn diagnose(client: &Client, kind: Kind, error: watcher::Error) -> (Failure, String) {
    let (watcher::Error::InitialListFailed(error) | watcher::Error::WatchStartFailed(error)) = error else {
        return (Failure::Unreachable, error.to_string());
    };
    let code = if let kube::Error::Api(status) = &error { Some(status.code) } else { None };
    // Access is checked before existence, but anyone may ask which kinds there are.
    if code == Some(404) || (code == Some(403) && matches!(has_crd(client, kind).await, Ok(false))) {
        return (Failure::NoCrd, format!("the {} CRD is not installed", kind.name));
    }
    let failure = if matches!(code, None | Some(410 | 429 | 500..)) { Failure::Unreachable } else { Failure::Refused };
    (failure, format!("{:#}", explain(error)))
}

pub async fn has_crd(client: &Client, kind: Kind) -> kube::Result<bool> {
    match client.list_api_group_resources(&kind.api_version()).await {
        Ok(list) => Ok(list.resources.iter().any(|resource| resource.name == kind.plural)),
        Err(kube::Error::Api(status)) if status.code == 404 => Ok(false),
        Err(error) => Err(error),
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
        let (cache, changes) = (Cache::<Names>::new(&mut Registry::default(), "names_known"), Cell::new(0));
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
