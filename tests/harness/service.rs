//! Stands in for kube-proxy: forwards a Service's address to the Pods that are ready.

use std::io;
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::Duration;

use super::http::connect;
use super::process::Admin;

const PROBE_PERIOD: Duration = Duration::from_millis(100);

type Endpoints = Mutex<Vec<SocketAddr>>;

pub struct Service {
    address: SocketAddr,
    ready: Arc<Endpoints>,
    acceptor: Option<thread::JoinHandle<()>>,
}

impl Service {
    pub fn start(address: SocketAddr) -> Service {
        assert!(address.ip().is_loopback());
        let listener = TcpListener::bind(address).unwrap();
        let ready = Arc::default();
        let endpoints: Weak<Endpoints> = Arc::downgrade(&ready);
        let acceptor = thread::spawn(move || {
            for (turn, client) in listener.incoming().map_while(Result::ok).enumerate() {
                let Some(ready) = endpoints.upgrade().map(|ready| ready.lock().unwrap().clone()) else { return };
                // No second choice on failure, as with a real Service.
                if let Some(Ok(server)) = turn.checked_rem(ready.len()).map(|index| connect(ready[index])) {
                    server.set_read_timeout(None).and_then(|()| client.set_nodelay(true)).unwrap();
                    pipe(client.try_clone().unwrap(), server.try_clone().unwrap());
                    pipe(server, client);
                }
            }
        });
        Service { address, ready, acceptor: Some(acceptor) }
    }

    /// Probes the Pod until its process is gone, as the kubelet would.
    pub fn select(&self, endpoint: SocketAddr, admin: Admin) {
        let endpoints = Arc::downgrade(&self.ready);
        thread::spawn(move || {
            loop {
                let status = admin.status("/readyz");
                let Some(ready) = endpoints.upgrade() else { return };
                let mut list = ready.lock().unwrap();
                list.retain(|other| *other != endpoint);
                list.extend((status == Some(200)).then_some(endpoint));
                list.sort();
                drop(list);
                drop(ready);
                if status.is_none() {
                    return;
                }
                thread::sleep(PROBE_PERIOD);
            }
        });
    }

    pub fn endpoints(&self) -> Vec<SocketAddr> {
        self.ready.lock().unwrap().clone()
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.ready = Arc::default();
        // Wakes the acceptor, which then finds its endpoints gone.
        while self.acceptor.as_ref().is_some_and(|acceptor| !acceptor.is_finished()) {
            let _ = connect(self.address);
            thread::sleep(Duration::from_millis(5));
        }
    }
}

fn pipe(mut from: TcpStream, mut to: TcpStream) {
    thread::spawn(move || {
        let _ = io::copy(&mut from, &mut to);
        let _ = to.shutdown(Shutdown::Write);
    });
}
