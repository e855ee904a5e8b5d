//! Forwards connections to the apiserver, and can let them go silent as a lost route does.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, thread};

use super::cluster::Cluster;

pub struct Proxy {
    /// It gives the cluster's administrator, by way of this proxy.
    pub kubeconfig: PathBuf,
    /// A connection is silent once this has moved on from what it was at its start.
    generation: Arc<AtomicUsize>,
}

impl Proxy {
    pub fn start(cluster: &Cluster) -> Proxy {
        let target = cluster.address;
        let listener = TcpListener::bind(SocketAddr::new(target.ip(), 0)).unwrap();
        let direct = fs::read_to_string(cluster.kubeconfig()).unwrap();
        let kubeconfig = cluster.folder().join("by-proxy");
        fs::write(&kubeconfig, direct.replace(&target.to_string(), &listener.local_addr().unwrap().to_string()))
            .unwrap();
        let proxy = Proxy { kubeconfig, generation: Arc::default() };
        let generation = proxy.generation.clone();
        thread::spawn(move || {
            for client in listener.incoming().map_while(Result::ok) {
                let Ok(server) = TcpStream::connect(target) else { continue };
                forward(client.try_clone().unwrap(), server.try_clone().unwrap(), generation.clone());
                forward(server, client, generation.clone());
            }
        });
        proxy
    }

    /// The open connections stay open, and drop all that they get. New ones work.
    pub fn go_silent(&self) {
        self.generation.fetch_add(1, Ordering::Relaxed);
    }
}

fn forward(mut from: TcpStream, mut to: TcpStream, generation: Arc<AtomicUsize>) {
    let own = generation.load(Ordering::Relaxed);
    thread::spawn(move || {
        let mut buffer = [0; 16 * 1024];
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            if generation.load(Ordering::Relaxed) == own && to.write_all(&buffer[..length]).is_err() {
                return;
            }
        }
    });
}
