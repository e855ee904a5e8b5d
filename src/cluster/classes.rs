//! A watch cache of what AgentClasses grant.

use std::pin::pin;
use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::time::{Duration, Instant};

use futures::TryStreamExt;
use kube::runtime::watcher::{self, Event, watcher};
use kube::{Api, Client};
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;

use super::object::{Kind, Object, PAGE_SIZE};
use super::{LastError, explain};
use crate::finding::Finding;
use crate::metrics::add;
use crate::page::RequestedTool;
use crate::resource::{API_VERSION, CLASS_KIND};
use crate::rules::grants::{Classes, Grant, ObjectName};

const RETRY: Duration = Duration::from_secs(3);

/// An apiserver that is starting refuses everyone for a moment, and doubting every page over that would
/// rewrite them all twice. So a failure counts once it has been the answer for this long.
const GRACE: Duration = Duration::from_secs(10);

/// Access is checked only when a watch starts, so this bounds how long a loss of it goes unseen.
const WATCH_SECONDS: u32 = 60;

#[derive(Debug, Clone, Default)]
struct Class;

impl Kind for Class {
    const KIND: &str = CLASS_KIND;
    const PLURAL: &str = "agentclasses";
    type Status = ();
}

#[derive(Default)]
pub enum Knowledge {
    #[default]
    Pending,
    NoCrd,
    Unreadable,
    Known(Classes),
}

pub enum Change {
    Pages(Vec<ObjectName>),
    Everything,
}

pub struct ClassCache {
    knowledge: RwLock<Knowledge>,
    is_known: Gauge,
}

impl ClassCache {
    pub fn new(registry: &mut Registry) -> Self {
        let is_known = add(registry, "agent_classes_known", "1 while the cache of AgentClasses is filled and current");
        ClassCache { knowledge: RwLock::default(), is_known }
    }

    pub fn read(&self) -> RwLockReadGuard<'_, Knowledge> {
        self.knowledge.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self) -> RwLockWriteGuard<'_, Knowledge> {
        self.knowledge.write().unwrap_or_else(PoisonError::into_inner)
    }

    /// Silent unless the classes are known: a wrong note is worse than none.
    pub fn note(&self, page: &ObjectName, tools: &[RequestedTool]) -> Option<Finding> {
        match &*self.read() {
            Knowledge::Known(classes) => classes.coverage(page, tools).note(),
            _ => None,
        }
    }

    /// Keeps the cache current for ever.
    pub async fn follow(&self, client: Client, on_change: impl Fn(Change)) {
        let (mut last_error, mut failing_since) = (LastError::default(), None);
        loop {
            let failure = self.watch(&client, &on_change, &mut last_error).await;
            let diagnosis = diagnose(&client, failure).await;
            // No last_error is on record when the watch has worked since the last failure.
            failing_since.take_if(|_| last_error.0.is_none() || diagnosis.is_none());
            if let Some((knowledge, cause)) = diagnosis {
                if last_error.is_new(&cause) {
                    tracing::warn!(cause, "grants are unknown until AgentClasses can be read");
                }
                self.is_known.set(0);
                let is_change = |new: &Knowledge| std::mem::discriminant(new) != std::mem::discriminant(&self.read());
                if let Some(knowledge) = knowledge.filter(is_change) {
                    let is_first_answer = matches!((&knowledge, &*self.read()), (Knowledge::NoCrd, Knowledge::Pending));
                    if is_first_answer || failing_since.get_or_insert_with(Instant::now).elapsed() >= GRACE {
                        *self.write() = knowledge;
                        failing_since = None;
                        on_change(Change::Everything);
                    }
                } else {
                    failing_since = None;
                }
            }
            tokio::time::sleep(RETRY).await;
        }
    }

    async fn watch(
        &self,
        client: &Client,
        on_change: &impl Fn(Change),
        last_error: &mut LastError,
    ) -> Result<(), watcher::Error> {
        let config = watcher::Config::default().page_size(PAGE_SIZE).timeout(WATCH_SECONDS);
        let mut events = pin!(watcher(Api::<Object<Class>>::all(client.clone()), config));
        let mut listed = Classes::default();
        while let Some(event) = events.try_next().await? {
            let (class, grant) = match event {
                Event::Init => continue,
                Event::InitApply(class) => {
                    listed.set(class.name(), grant_of(&class));
                    continue;
                }
                Event::InitDone => {
                    let before = std::mem::replace(&mut *self.write(), Knowledge::Known(std::mem::take(&mut listed)));
                    self.is_known.set(1);
                    if last_error.clear() || matches!(before, Knowledge::Pending) {
                        tracing::info!("watching AgentClasses");
                    }
                    on_change(Change::Everything);
                    continue;
                }
                Event::Apply(class) => (class.name(), grant_of(&class)),
                Event::Delete(class) => (class.name(), None),
            };
            if let Knowledge::Known(classes) = &mut *self.write() {
                on_change(Change::Pages(classes.set(class, grant)));
            }
        }
        Ok(())
    }
}

fn grant_of(class: &Object<Class>) -> Option<Grant> {
    Grant::read(class.spec.root().get("spec").get("agentUI"))
}

/// What a failure says about the classes, and why. A passing one leaves the cache as it is.
async fn diagnose(client: &Client, failure: Result<(), watcher::Error>) -> Option<(Option<Knowledge>, String)> {
    let (watcher::Error::InitialListFailed(error) | watcher::Error::WatchStartFailed(error)) = failure.err()? else {
        return None;
    };
    let no_crd = || Some((Some(Knowledge::NoCrd), "the AgentClass CRD is not installed".to_owned()));
    let knowledge = match &error {
        kube::Error::Api(status) if status.code == 404 => return no_crd(),
        // Access is checked before existence, but anyone may ask which kinds there are.
        kube::Error::Api(status) if status.code == 403 && lacks_crd(client).await => return no_crd(),
        kube::Error::Api(status) if !matches!(status.code, 410 | 429 | 503) => Some(Knowledge::Unreadable),
        _ => None,
    };
    Some((knowledge, format!("{:#}", explain(error))))
}

async fn lacks_crd(client: &Client) -> bool {
    match client.list_api_group_resources(API_VERSION).await {
        Ok(list) => !list.resources.iter().any(|resource| resource.name == Class::PLURAL),
        Err(error) => matches!(error, kube::Error::Api(status) if status.code == 404),
    }
}
