//! Takes a namespace that was given up back into the cache, once it has shrunk or there is room.

use std::ops::ControlFlow;
use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::{Object, Owner, Watches};
use crate::cluster::cache::EMPTY_BYTES;
use crate::cluster::cache::health::State;
use crate::cluster::kind::Kind;

const SHORTEST_PAUSE: Duration = Duration::from_secs(15);
const LONGEST_PAUSE: Duration = Duration::from_mins(5);

/// A pause is this many times as long as the round before it, so that a large namespace cannot keep the API busy.
const PAUSE_FACTOR: u32 = 20;

impl<O: Owner> Watches<'_, O> {
    pub(super) async fn take_back_namespaces(&self) {
        let mut pause = SHORTEST_PAUSE;
        loop {
            sleep(pause).await;
            let start = Instant::now();
            let namespaces = self.owner.cache().store().may_fit();
            let mut has_taken_any = false;
            for namespace in namespaces {
                // The watches log an outage, and the next round tries again.
                match self.take_back(&namespace).await {
                    Ok(is_back) => has_taken_any |= is_back,
                    Err(_) => self.owner.cache().change(|store| store.leave_out(&namespace, 0)),
                }
            }
            if has_taken_any {
                self.owner.on_any_change();
            }
            pause = (start.elapsed() * PAUSE_FACTOR).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
        }
    }

    /// Measures a namespace before it loads it, so that one which is still too large pushes out no other.
    async fn take_back(&self, namespace: &str) -> kube::Result<bool> {
        let cache = self.owner.cache();
        let Some(kinds) = self.kinds_to_load() else { return Ok(false) };
        let room = cache.store().room();
        let needs = self.measure(namespace, &kinds, room).await?;
        if needs > room {
            cache.change(|store| store.leave_out(namespace, needs));
            return Ok(false);
        }

        let Some(kinds) = self.kinds_to_load() else { return Ok(false) };
        cache.change(|store| store.begin_loading(namespace));
        for kind in kinds {
            let load = |object: &Object| {
                let item = self.item(kind.resource, object);
                cache.change(|store| store.load(kind.resource, &object.name(), item));
                if cache.store().takes(namespace) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            self.api.list(kind, Some(namespace), load).await?;
        }
        let is_back = cache.change(|store| store.end_loading(namespace));
        if is_back {
            tracing::info!(namespace, "this namespace fits in the cache again");
        }
        Ok(is_back)
    }

    /// Returns the memory that a namespace would take, or some number past `limit`.
    async fn measure(&self, namespace: &str, kinds: &[Kind], limit: usize) -> kube::Result<usize> {
        let mut bytes = EMPTY_BYTES;
        for kind in kinds {
            let add = |object: &Object| {
                bytes += self.item(kind.resource, object).map_or(0, |item| item.bytes(&object.metadata.name));
                if bytes > limit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            self.api.list(*kind, Some(namespace), add).await?;
        }
        Ok(bytes)
    }

    /// Returns the kinds that look-ups are answered for, or `None` while one is listed for all namespaces.
    fn kinds_to_load(&self) -> Option<Vec<Kind>> {
        let mut kinds = Vec::new();
        for (resource, followed) in self.followed.borrow().iter() {
            match self.owner.cache().state(*resource) {
                // A list of all namespaces comes before these answer again.
                State::Refused | State::NoCrd => {}
                _ if followed.is_listing => return None,
                _ => kinds.push(followed.kind),
            }
        }
        Some(kinds)
    }
}
