//! Certificates for tests, made without the product's own code.

use std::fs;
use std::ops::Range;
use std::path::Path;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};

pub struct Authority(CertifiedIssuer<'static, KeyPair>);

#[derive(Clone)]
pub struct Leaf {
    pub certificate: String,
    pub key: String,
}

fn authority_params(name: &str) -> CertificateParams {
    let mut params = CertificateParams::default();
    params.distinguished_name.push(DnType::CommonName, name);
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    params
}

impl Authority {
    pub fn new() -> Authority {
        Authority(CertifiedIssuer::self_signed(authority_params("test root"), KeyPair::generate().unwrap()).unwrap())
    }

    pub fn intermediate(&self) -> Authority {
        let params = authority_params("test intermediate");
        Authority(CertifiedIssuer::signed_by(params, KeyPair::generate().unwrap(), &self.0).unwrap())
    }

    pub fn pem(&self) -> String {
        self.0.pem()
    }

    pub fn leaf(&self, name: &str) -> Leaf {
        self.leaf_with(name, &KeyPair::generate().unwrap(), 2000..2100)
    }

    pub fn leaf_with(&self, name: &str, key: &KeyPair, years: Range<i32>) -> Leaf {
        let mut params = CertificateParams::new([name.to_owned()]).unwrap();
        [params.not_before, params.not_after] = [years.start, years.end].map(|year| rcgen::date_time_ymd(year, 1, 1));
        Leaf { certificate: params.signed_by(key, &self.0).unwrap().pem(), key: key.serialize_pem() }
    }
}

impl Leaf {
    pub fn der(&self) -> Vec<u8> {
        pem::parse(&self.certificate).unwrap().into_contents()
    }

    pub fn mount(&self, folder: &Path) {
        mount(folder, [("tls.crt", self.certificate.as_bytes()), ("tls.key", self.key.as_bytes())]);
    }
}

/// Writes or replaces a volume as the kubelet does: each file is a link through `..data`, which is swapped.
pub fn mount<'a>(folder: &Path, files: impl IntoIterator<Item = (&'a str, &'a [u8])>) {
    fs::create_dir_all(folder).unwrap();
    let version = tempfile::Builder::new().prefix("..").tempdir_in(folder).unwrap().keep();
    for (name, content) in files {
        fs::write(version.join(name), content).unwrap();
        if !folder.join(name).is_symlink() {
            std::os::unix::fs::symlink(Path::new("..data").join(name), folder.join(name)).unwrap();
        }
    }
    std::os::unix::fs::symlink(version.file_name().unwrap(), folder.join("..data_tmp")).unwrap();
    fs::rename(folder.join("..data_tmp"), folder.join("..data")).unwrap();
}
