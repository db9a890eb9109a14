//! The broker that runs inside the kiosk, on loopback.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::thread;
use std::time::Duration;

use anyhow::{Context, bail};
use rumqttd::{Broker, Config, ConnectionSettings, RouterConfig, ServerSettings};

use super::BrokerAddress;

const MEGABYTE: usize = 1 << 20;

/// Starts a broker that lasts as long as the process. With no port given it takes the usual one, or else any.
pub fn start_embedded_broker(port: Option<u16>) -> anyhow::Result<BrokerAddress> {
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
        .context("the embedded broker cannot listen on 127.0.0.1; name another broker with --broker")?,
    };
    let serve = move || Broker::new(config(listen)).start().map_err(|error| tracing::error!("broker: {error}"));
    let server = thread::Builder::new().name("broker".to_owned()).spawn(serve)?;
    while TcpStream::connect(listen).is_err() {
        if server.is_finished() {
            bail!("the embedded broker could not start on {listen}; choose another port with --broker-port");
        }
        thread::sleep(Duration::from_millis(5));
    }
    Ok(BrokerAddress::loopback(listen.port()))
}

/// rumqttd reports success on a taken port, so the port is tried first.
fn free_address(port: u16) -> std::io::Result<SocketAddr> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port))?.local_addr()
}

fn config(listen: SocketAddr) -> Config {
    let connections = ConnectionSettings {
        connection_timeout_ms: 10_000,
        max_payload_size: MEGABYTE,
        max_inflight_count: 100,
        auth: None,
        external_auth: None,
        dynamic_filters: true,
    };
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
