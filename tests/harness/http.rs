//! An HTTP/1.1 client that leaves its connection in the caller's hands, so a test can stall it.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::Arc;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};

use super::pki::Leaf;

pub type TlsClient = Client<StreamOwned<ClientConnection, TcpStream>>;

pub struct Client<S>(BufReader<S>);

pub struct Response {
    pub status: u16,
    pub closes: bool,
    pub body: Vec<u8>,
}

impl Response {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_slice(&self.body).unwrap_or_else(|_| panic!("HTTP {}: {}", self.status, self.text()))
    }
}

pub fn trusting(roots_pem: &str, identity: Option<&Leaf>) -> Arc<ClientConfig> {
    let certificates =
        |pem: &str| CertificateDer::pem_slice_iter(pem.as_bytes()).map(Result::unwrap).collect::<Vec<_>>();
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(certificates(roots_pem));
    let builder = ClientConfig::builder_with_provider(rustls::crypto::aws_lc_rs::default_provider().into());
    let builder = builder.with_safe_default_protocol_versions().unwrap().with_root_certificates(roots);
    let mut config = match identity {
        None => builder.with_no_client_auth(),
        Some(leaf) => {
            let key = PrivateKeyDer::from_pem_slice(leaf.key.as_bytes()).unwrap();
            builder.with_client_auth_cert(certificates(&leaf.certificate), key).unwrap()
        }
    };
    config.resumption = rustls::client::Resumption::disabled();
    Arc::new(config)
}

pub fn connect(address: SocketAddr) -> io::Result<TcpStream> {
    assert!(address.ip().is_loopback(), "{address} is not on loopback");
    let stream = TcpStream::connect(address)?;
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(super::PATIENCE))?;
    Ok(stream)
}

impl Client<TcpStream> {
    pub fn plain(address: SocketAddr) -> io::Result<Self> {
        Ok(Client(BufReader::new(connect(address)?)))
    }
}

impl TlsClient {
    pub fn tls(address: SocketAddr, name: &str, config: &Arc<ClientConfig>) -> io::Result<Self> {
        let connection =
            ClientConnection::new(config.clone(), name.to_owned().try_into().unwrap()).map_err(io::Error::other)?;
        let mut stream = StreamOwned::new(connection, connect(address)?);
        stream.conn.complete_io(&mut stream.sock)?;
        Ok(Client(BufReader::new(stream)))
    }

    pub fn server_certificate(&self) -> Vec<u8> {
        self.0.get_ref().conn.peer_certificates().unwrap()[0].to_vec()
    }
}

impl<S: Read + Write> Client<S> {
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.get_mut().write_all(bytes).and_then(|()| self.0.get_mut().flush())
    }

    pub fn write_head(&mut self, method: &str, path: &str, headers: &[(&str, &str)], length: usize) -> io::Result<()> {
        let headers: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        self.write(
            format!("{method} {path} HTTP/1.1\r\nHost: localhost\r\n{headers}Content-Length: {length}\r\n\r\n")
                .as_bytes(),
        )
    }

    pub fn send(&mut self, method: &str, path: &str, headers: &[(&str, &str)], body: &[u8]) -> io::Result<Response> {
        self.write_head(method, path, headers, body.len())?;
        self.write(body)?;
        self.read()
    }

    pub fn post(&mut self, path: &str, body: impl AsRef<[u8]>) -> io::Result<Response> {
        self.send("POST", path, &[("Content-Type", "application/json")], body.as_ref())
    }

    pub fn read(&mut self) -> io::Result<Response> {
        let mut head = Vec::new();
        while !head.ends_with(b"\r\n\r\n") {
            head.extend(self.line()?);
        }
        let mut headers = [httparse::EMPTY_HEADER; 32];
        let mut parsed = httparse::Response::new(&mut headers);
        parsed.parse(&head).map_err(io::Error::other)?;
        let header = |name| {
            let found = parsed.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
            found.map(|header| String::from_utf8_lossy(header.value))
        };
        let mut body = Vec::new();
        match header("content-length") {
            Some(length) => self.append(&mut body, length.parse().map_err(io::Error::other)?)?,
            None => loop {
                let line = self.line()?;
                let (_, size) = httparse::parse_chunk_size(&line).or(Err(io::ErrorKind::InvalidData))?.unwrap();
                self.append(&mut body, size as usize)?;
                self.line()?;
                if size == 0 {
                    break;
                }
            },
        }
        Ok(Response {
            status: parsed.code.unwrap(),
            closes: header("connection").is_some_and(|value| value == "close"),
            body,
        })
    }

    fn line(&mut self) -> io::Result<Vec<u8>> {
        let mut line = Vec::new();
        if self.0.read_until(b'\n', &mut line)? == 0 { Err(io::ErrorKind::UnexpectedEof.into()) } else { Ok(line) }
    }

    fn append(&mut self, body: &mut Vec<u8>, length: usize) -> io::Result<()> {
        let start = body.len();
        body.resize(start + length, 0);
        self.0.read_exact(&mut body[start..])
    }
}
