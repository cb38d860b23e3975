//! HTTPS from certificate files.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, bail};
use parking_lot::RwLock;
use tokio_rustls::{
    TlsAcceptor,
    rustls::{
        ServerConfig,
        crypto::aws_lc_rs,
        pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    },
};

use crate::Settings;

/// A certificate and its key, as they were when last read.
pub struct Tls {
    files: Files,
    acceptor: RwLock<TlsAcceptor>,
}

struct Files {
    chain: PathBuf,
    key: PathBuf,
}

impl Tls {
    /// Reads the files, if they are set.
    pub fn load(settings: &Settings) -> Result<Option<Self>> {
        let files = match (settings.tls_cert_file.clone(), settings.tls_key_file.clone()) {
            (Some(chain), Some(key)) => Files { chain, key },
            (None, None) => return Ok(None),
            _ => bail!("bad setting: set both tls_cert_file and tls_key_file, or neither"),
        };
        Ok(Some(Self { acceptor: files.read()?.into(), files }))
    }

    /// Reads them again, for new connections. If that fails, the old certificate stays.
    pub fn reload(&self) -> Result<()> {
        self.files.read().map(|acceptor| *self.acceptor.write() = acceptor)
    }

    pub(super) fn acceptor(&self) -> TlsAcceptor {
        self.acceptor.read().clone()
    }
}

impl Files {
    fn read(&self) -> Result<TlsAcceptor> {
        let Self { chain, key } = self;
        let certificates = pem(chain)
            .and_then(|pem| {
                Ok(CertificateDer::pem_slice_iter(pem.as_bytes()).collect::<Result<_, _>>()?)
            })
            .with_context(|| format!("tls_cert_file: cannot read {}", chain.display()))?;
        let private_key = pem(key)
            .and_then(|pem| Ok(PrivateKeyDer::from_pem_slice(pem.as_bytes())?))
            .with_context(|| format!("tls_key_file: cannot read a key from {}", key.display()))?;
        let config = ServerConfig::builder_with_provider(aws_lc_rs::default_provider().into())
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_single_cert(certificates, private_key)
            .with_context(|| {
                format!(
                    "tls_cert_file: {} holds no certificate for {}",
                    chain.display(),
                    key.display()
                )
            })?;
        Ok(Arc::new(config).into())
    }
}

/// A byte order mark would hide the first section.
fn pem(path: &Path) -> Result<String> {
    Ok(fs::read_to_string(path)?.trim_start_matches('\u{feff}').to_owned())
}
