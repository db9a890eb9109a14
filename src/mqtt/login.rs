//! What a client shows a broker, and whom it trusts. Secrets come from files, and nothing here can be printed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use rumqttc::{MqttOptions, Transport};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use serde::Deserialize;

use super::BrokerAddress;

/// The flags of every command that joins a broker, and a profile's `[broker_login]`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, clap::Args)]
#[serde(deny_unknown_fields)]
pub struct Login {
    /// The user name for the broker [default: with a password, understudy]
    #[arg(long = "broker-user", value_name = "NAME")]
    pub user: Option<String>,
    /// A file whose first line is the broker's password
    #[arg(long = "broker-password-file", value_name = "FILE")]
    pub password_file: Option<PathBuf>,
    /// The PEM certificate that signed the broker's [default: the system's]
    #[arg(long = "broker-ca", value_name = "FILE")]
    pub ca: Option<PathBuf>,
    /// A PEM client certificate to show the broker
    #[arg(long = "broker-cert", value_name = "FILE")]
    pub cert: Option<PathBuf>,
    /// That certificate's PEM key
    #[arg(long = "broker-key", value_name = "FILE")]
    pub key: Option<PathBuf>,
}

impl Login {
    pub fn files(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        [&mut self.password_file, &mut self.ca, &mut self.cert, &mut self.key].into_iter().flatten()
    }

    /// These flags, with the gaps filled from a profile.
    pub fn or(self, profile: Self) -> Self {
        Self {
            user: self.user.or(profile.user),
            password_file: self.password_file.or(profile.password_file),
            ca: self.ca.or(profile.ca),
            cert: self.cert.or(profile.cert),
            key: self.key.or(profile.key),
        }
    }

    pub(super) fn password(&self) -> Result<Option<String>> {
        self.password_file.as_deref().map(|file| read_secret(file, "password")).transpose()
    }

    fn tls(&self) -> Result<Transport> {
        let mut roots = rustls::RootCertStore::empty();
        let of_system = || Ok(rustls_native_certs::load_native_certs().certs);
        roots.add_parsable_certificates(self.ca.as_deref().map_or_else(of_system, read_certificates)?);
        ensure!(
            !roots.is_empty(),
            "mqtts:// needs a certificate to trust: install ca-certificates, or add --broker-ca"
        );
        let provider = rustls::crypto::CryptoProvider::get_default().context("TLS has not been set up")?;
        let config = rustls::ClientConfig::builder_with_provider(Arc::clone(provider))
            .with_safe_default_protocol_versions()?
            .with_root_certificates(roots);
        let config = match (&self.cert, &self.key) {
            (None, None) => config.with_no_client_auth(),
            (Some(cert), Some(key)) => {
                // The parser's own message may quote the file.
                let Ok(secret) = PrivateKeyDer::from_pem_file(key) else {
                    bail!("cannot read a key from {}; give a PEM file with no passphrase", key.display());
                };
                let mismatch = || format!("{} is not the key of {}", key.display(), cert.display());
                config.with_client_auth_cert(read_certificates(cert)?, secret).with_context(mismatch)?
            }
            _ => bail!("a client certificate needs both --broker-cert and --broker-key"),
        };
        Ok(Transport::tls_with_config(config.into()))
    }
}

fn read_certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>> {
    let found = CertificateDer::pem_file_iter(path).ok().and_then(|all| all.collect::<Result<Vec<_>, _>>().ok());
    found
        .filter(|found| !found.is_empty())
        .with_context(|| format!("cannot read a PEM certificate from {}", path.display()))
}

/// A file's first line. `what` is its name in an error.
pub fn read_secret(path: &Path, what: &str) -> Result<String> {
    let text =
        std::fs::read_to_string(path).with_context(|| format!("cannot read a {what} from {}", path.display()))?;
    let secret = text.trim_start_matches('\u{feff}').lines().next().unwrap_or_default();
    ensure!(!secret.is_empty(), "{} is empty; put the {what} on its first line", path.display());
    Ok(secret.to_owned())
}

/// A broker, and all that it takes to join it.
#[derive(Clone)]
pub struct Broker {
    pub address: BrokerAddress,
    credentials: Option<(String, String)>,
    transport: Transport,
}

impl Broker {
    /// Reads the login's files. It does not connect.
    pub fn new(address: BrokerAddress, login: &Login) -> Result<Self> {
        let has_certificates = login.ca.is_some() || login.cert.is_some() || login.key.is_some();
        ensure!(address.tls || !has_certificates, "certificates need TLS; name the broker as mqtts://{}", address.host);
        let credentials = match (login.user.clone(), login.password()?) {
            (None, None) => None,
            (user, password) => Some((user.unwrap_or_else(|| "understudy".to_owned()), password.unwrap_or_default())),
        };
        let transport = if address.tls { login.tls()? } else { Transport::tcp() };
        Ok(Self { address, credentials, transport })
    }

    pub(super) fn options(&self, client: String) -> MqttOptions {
        let mut options = MqttOptions::new(client, &self.address.host, self.address.port);
        options.set_transport(self.transport.clone());
        if let Some((user, password)) = &self.credentials {
            options.set_credentials(user, password);
        }
        options
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_is_the_first_line_however_the_file_was_saved() {
        let file = tempfile::NamedTempFile::new().unwrap();
        for text in ["open sesame", "open sesame\n", "\u{feff}open sesame\r\nnotes"] {
            std::fs::write(&file, text).unwrap();
            assert_eq!(read_secret(file.path(), "password").unwrap(), "open sesame");
        }
        std::fs::write(&file, "\n").unwrap();
        assert!(read_secret(file.path(), "password").unwrap_err().to_string().contains("is empty"));
    }

    #[test]
    fn certificates_without_tls_are_refused_and_not_passed_over() {
        let login = Login { ca: Some("ca.pem".into()), ..Login::default() };
        assert!(
            Broker::new("mqtt://127.0.0.1:1".parse().unwrap(), &login).err().unwrap().to_string().contains("mqtts://")
        );
    }
}
