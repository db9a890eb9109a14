//! Where a broker is: `mqtt://host:port` or `mqtts://host:port`.

use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;

use serde::Deserialize;
use url::Url;

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct BrokerAddress {
    pub host: String,
    pub port: u16,
    pub tls: bool,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum BadAddress {
    #[error("a broker's address looks like mqtt://HOST, mqtt://HOST:PORT or mqtts://HOST:PORT")]
    Shape,
    #[error(
        "a broker's address cannot hold a user name or password; give them with --broker-user and --broker-password-file"
    )]
    Credentials,
}

impl BrokerAddress {
    pub const USUAL_PORT: u16 = 1883;
    const USUAL_TLS_PORT: u16 = 8883;

    /// How this machine reaches a broker of its own that listens there.
    pub fn reaching(ip: IpAddr, port: u16) -> Self {
        let host = match ip {
            _ if ip.is_unspecified() => "127.0.0.1".to_owned(),
            IpAddr::V6(ip) => format!("[{ip}]"),
            IpAddr::V4(ip) => ip.to_string(),
        };
        Self { host, port, tls: false }
    }
}

impl FromStr for BrokerAddress {
    type Err = BadAddress;

    fn from_str(text: &str) -> Result<Self, BadAddress> {
        let url = Url::parse(text).map_err(|_| BadAddress::Shape)?;
        let (tls, usual_port) = match url.scheme() {
            "mqtt" => (false, Self::USUAL_PORT),
            "mqtts" => (true, Self::USUAL_TLS_PORT),
            _ => return Err(BadAddress::Shape),
        };
        if !url.username().is_empty() || url.password().is_some() {
            return Err(BadAddress::Credentials);
        }
        let is_bare = matches!(url.path(), "" | "/") && url.query().is_none() && url.port() != Some(0);
        let host = url.host_str().filter(|_| is_bare).ok_or(BadAddress::Shape)?;
        Ok(Self { host: host.to_owned(), port: url.port().unwrap_or(usual_port), tls })
    }
}

impl TryFrom<String> for BrokerAddress {
    type Error = BadAddress;

    fn try_from(text: String) -> Result<Self, BadAddress> {
        text.parse()
    }
}

impl fmt::Display for BrokerAddress {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}://{}:{}", if self.tls { "mqtts" } else { "mqtt" }, self.host, self.port)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_scheme_has_its_usual_port() {
        for (text, full) in [
            ("mqtt://localhost", "mqtt://localhost:1883"),
            ("mqtts://localhost/", "mqtts://localhost:8883"),
            ("MQTT://[::1]:99", "mqtt://[::1]:99"),
        ] {
            assert_eq!(text.parse::<BrokerAddress>().unwrap().to_string(), full);
        }
    }

    #[test]
    fn anything_else_is_refused() {
        for text in ["", "localhost:1883", "http://localhost", "mqtt://", "mqtt://a:99999", "mqtt://a:0", "mqtt://a/b"]
        {
            assert_eq!(text.parse::<BrokerAddress>(), Err(BadAddress::Shape), "{text}");
        }
        assert_eq!("mqtt://me:word@localhost".parse::<BrokerAddress>(), Err(BadAddress::Credentials));
    }
}
