//! The broker that runs inside the kiosk: on loopback, or beyond it with a password.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::thread;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use rumqttd::{Config, ConnectionSettings, RouterConfig, ServerSettings};
use subtle::ConstantTimeEq;

use super::{Broker, BrokerAddress, Login};

const MEGABYTE: usize = 1 << 20;

/// Starts a broker that lasts as long as the process. With no port given it takes the usual one, or else any. If the
/// login has a password, every client must give it.
pub fn start_embedded_broker(ip: Option<IpAddr>, port: Option<u16>, login: &Login) -> anyhow::Result<Broker> {
    let (ip, password) = (ip.unwrap_or(Ipv4Addr::LOCALHOST.into()), login.password()?);
    ensure!(
        ip.is_loopback() || password.is_some(),
        "a broker on {ip} is beyond loopback, so it needs a password; add --broker-password-file"
    );
    // rumqttd reports success on a taken port, so the port is tried first.
    let free_address = |port| TcpListener::bind((ip, port))?.local_addr();
    let listen = match port {
        Some(port) => free_address(port).with_context(|| {
            format!(
                "the embedded broker cannot use port {port}; \
                 choose another with --broker-port, or join a broker that is there with --broker mqtt://127.0.0.1:{port}"
            )
        })?,
        None => match free_address(BrokerAddress::USUAL_PORT) {
            Err(error) if error.kind() == ErrorKind::AddrInUse => {
                tracing::warn!(
                    "port 1883 is taken, so the embedded broker uses another; \
                     to join a broker that is there, add --broker mqtt://127.0.0.1"
                );
                free_address(0)
            }
            usual => usual,
        }
        .with_context(|| format!("the embedded broker cannot listen on {ip}; name another broker with --broker"))?,
    };
    let mut broker = rumqttd::Broker::new(config(listen, password));
    let serve = move || broker.start().map_err(|error| tracing::error!("broker: {error}"));
    let server = thread::Builder::new().name("broker".to_owned()).spawn(serve)?;
    let address = BrokerAddress::reaching(ip, listen.port());
    while TcpStream::connect(format!("{}:{}", address.host, address.port)).is_err() {
        if server.is_finished() {
            bail!("the embedded broker could not start on {listen}; choose another port with --broker-port");
        }
        thread::sleep(Duration::from_millis(5));
    }
    Broker::new(address, login)
}

fn config(listen: SocketAddr, password: Option<String>) -> Config {
    let mut connections = ConnectionSettings {
        connection_timeout_ms: 10_000,
        max_payload_size: understudy_wire::LARGEST_REPORT + MEGABYTE,
        max_inflight_count: 100,
        auth: None,
        external_auth: None,
        dynamic_filters: true,
    };
    if let Some(password) = password {
        connections.set_auth_handler(move |_, _, offered: String| {
            std::future::ready(bool::from(password.as_bytes().ct_eq(offered.as_bytes())))
        });
    }
    let server =
        ServerSettings { name: "mqtt".to_owned(), listen, tls: None, next_connection_delay_ms: 0, connections };
    // The router keeps a log for each filter, so these sizes bound its memory.
    let router = RouterConfig {
        max_connections: 256,
        max_outgoing_packet_count: 200,
        max_segment_size: MEGABYTE,
        max_segment_count: 3,
        ..RouterConfig::default()
    };
    Config { router, v4: Some(HashMap::from([(server.name.clone(), server)])), ..Config::default() }
}
