//! Listen addresses, and sockets that work on IPv4-only, IPv6-only and dual-stack hosts.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::str::FromStr;
use std::{fmt, io};

use socket2::{Domain, Socket, Type};
use tokio::net::TcpListener;

const BACKLOG: i32 = 1024;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Listen {
    /// Every address of every family that the host has.
    Port(u16),
    Address(SocketAddr),
}

impl FromStr for Listen {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let port = text.strip_prefix(':').unwrap_or(text).parse().map(Listen::Port);
        port.or_else(|_| text.parse().map(Listen::Address)).or(Err("write :PORT, IPV4:PORT or [IPV6]:PORT"))
    }
}

impl fmt::Display for Listen {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Listen::Port(port) => write!(out, ":{port}"),
            Listen::Address(address) => address.fmt(out),
        }
    }
}

impl Listen {
    pub fn on_loopback(self) -> Listen {
        match self {
            Listen::Port(port) => Listen::Address((Ipv4Addr::LOCALHOST, port).into()),
            explicit => explicit,
        }
    }

    pub fn bind(self) -> io::Result<TcpListener> {
        self.bind_with(bind)
    }

    fn bind_with<T>(self, bind: impl Fn(SocketAddr) -> io::Result<T>) -> io::Result<T> {
        match self {
            Listen::Address(address) => bind(address),
            Listen::Port(port) => bind((Ipv6Addr::UNSPECIFIED, port).into()).or_else(|error| match error.kind() {
                io::ErrorKind::AddrInUse => Err(error),
                _ => bind((Ipv4Addr::UNSPECIFIED, port).into()),
            }),
        }
    }
}

fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(false)?;
    }
    socket.set_reuse_address(true)?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    TcpListener::from_std(socket.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_port_falls_back_to_ipv4_on_a_host_without_ipv6() {
        let without_ipv6 = |address: SocketAddr| match address {
            SocketAddr::V4(_) => Ok(address),
            SocketAddr::V6(_) => Err(io::ErrorKind::Unsupported.into()),
        };
        assert_eq!(Listen::Port(8443).bind_with(without_ipv6).unwrap().to_string(), "0.0.0.0:8443");
    }

    #[tokio::test]
    async fn a_bare_port_answers_on_each_family_that_the_host_has() {
        let listener = Listen::Port(0).bind().unwrap();
        let port = listener.local_addr().unwrap().port();
        let hosts = ["127.0.0.1", "::1"].into_iter().filter(|host| std::net::TcpListener::bind((*host, 0)).is_ok());
        let answers: Vec<_> = hosts.map(|host| std::net::TcpStream::connect((host, port)).is_ok()).collect();
        assert!(!answers.is_empty() && !answers.contains(&false), "{answers:?}");
    }
}
