//! The broker that runs inside the kiosk: on loopback, or beyond it with a password.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::num::NonZeroU16;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use async_trait::async_trait;
use rmqtt::context::ServerContext;
use rmqtt::hook::{Handler, HookResult, Parameter, ReturnType, Type};
use rmqtt::net::{Builder, Listener};
use rmqtt::retain::{DefaultRetainStorage, RetainStorage};
use rmqtt::server::MqttServer;
use rmqtt::types::{AuthResult, Retain, TopicFilter, TopicName};
use subtle::ConstantTimeEq;

use super::{Broker, BrokerAddress, Login};

const LARGEST_PACKET: u32 = understudy_wire::LARGEST_REPORT as u32 + (1 << 20);
const MOST_CLIENTS: isize = 4096;
/// For a client that reads slowly. Beyond this many messages, it loses the oldest.
const LONGEST_QUEUE: usize = 10_000;
const MOST_UNACKNOWLEDGED: NonZeroU16 = NonZeroU16::new(100).expect("it is not zero");
const TIME_TO_LOG_IN: Duration = Duration::from_secs(10);

/// Starts a broker that lasts as long as the process. With no port given it takes the usual one, or else any. If the
/// login has a password, every client must give it.
pub fn start_embedded_broker(ip: Option<IpAddr>, port: Option<u16>, login: &Login) -> Result<Broker> {
    let (ip, password) = (ip.unwrap_or(Ipv4Addr::LOCALHOST.into()), login.password()?);
    ensure!(
        ip.is_loopback() || password.is_some(),
        "a broker on {ip} is beyond loopback, so it needs a password; add --broker-password-file"
    );
    // rmqtt sends retained messages from a task of their own. Only on one thread do they go ahead of later ones, which
    // is how a robot learns of a hold before it hears a command.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let listener = {
        let _inside = runtime.enter();
        listen(ip, port, password.is_none())
    };
    let listener = match listener {
        Ok(listener) => listener,
        Err(error) => {
            // Merely dropping it would panic inside the caller's own runtime.
            runtime.shutdown_background();
            return Err(error);
        }
    };
    let address = BrokerAddress::reaching(ip, listener.local_addr()?.port());
    let serve = move || runtime.block_on(serve(listener, password)).map_err(|error| tracing::error!("broker: {error}"));
    std::thread::Builder::new().name("broker".to_owned()).spawn(serve)?;
    Broker::new(address, login)
}

fn listen(ip: IpAddr, port: Option<u16>, is_open_to_all: bool) -> Result<Listener> {
    let bind = |port| {
        let socket = Builder::new().laddr(SocketAddr::new(ip, port)).reuseaddr(Some(true)).nodelay(true);
        let clients = socket.allow_anonymous(is_open_to_all).handshake_timeout(TIME_TO_LOG_IN);
        let limits = clients.max_packet_size(LARGEST_PACKET).max_mqueue_len(LONGEST_QUEUE);
        limits.max_inflight(MOST_UNACKNOWLEDGED).message_expiry_interval(Duration::ZERO).bind()?.tcp()
    };
    if let Some(port) = port {
        return bind(port).with_context(|| {
            format!(
                "the embedded broker cannot use port {port}; \
                 choose another with --broker-port, or join a broker that is there with --broker mqtt://127.0.0.1:{port}"
            )
        });
    }
    match bind(BrokerAddress::USUAL_PORT) {
        Err(error) if error.downcast_ref().map(std::io::Error::kind) == Some(ErrorKind::AddrInUse) => {
            tracing::warn!(
                "port 1883 is taken, so the embedded broker uses another; \
                 to join a broker that is there, add --broker mqtt://127.0.0.1"
            );
            bind(0)
        }
        usual => usual,
    }
    .with_context(|| format!("the embedded broker cannot listen on {ip}; name another broker with --broker"))
}

async fn serve(listener: Listener, password: Option<String>) -> Result<()> {
    // A busy processor is usual here, and no reason to turn a client away.
    let context = ServerContext::new().busy_check_enable(false).mqtt_max_sessions(MOST_CLIENTS).build().await;
    *context.extends.retain_mut().await = Box::new(Retained::default());
    let hooks = context.extends.hook_mgr().register();
    if let Some(password) = password {
        hooks.add(Type::ClientAuthenticate, Box::new(Password(password))).await;
    }
    hooks.start().await;
    MqttServer::new(context).listener_by_id(listener, 1).build().run().await
}

/// Lets in whoever gives it, under any name.
struct Password(String);

#[async_trait]
impl Handler for Password {
    async fn hook(&self, event: &Parameter, _: Option<HookResult>) -> ReturnType {
        let offered = if let Parameter::ClientAuthenticate(client) = event { client.password() } else { None };
        let is_right = offered.is_some_and(|offered| self.0.as_bytes().ct_eq(offered).into());
        let verdict = if is_right { AuthResult::Allow(false, None) } else { AuthResult::NotAuthorized };
        (false, Some(HookResult::AuthResult(verdict)))
    }
}

/// Retained messages, in memory. rmqtt has the store, and leaves switching it on to a plug-in that needs a database.
#[derive(Default)]
struct Retained(DefaultRetainStorage);

#[async_trait]
impl RetainStorage for Retained {
    fn enable(&self) -> bool {
        true
    }

    async fn set(&self, topic: &TopicName, message: Retain, lasts: Option<Duration>) -> Result<()> {
        self.0.set_with_timeout(topic, message, lasts.filter(|lasts| !lasts.is_zero())).await
    }

    async fn get(&self, filter: &TopicFilter) -> Result<Vec<(TopicName, Retain)>> {
        self.0.get_message(filter).await
    }

    async fn count(&self) -> isize {
        self.0.count().await
    }

    async fn max(&self) -> isize {
        self.0.max().await
    }
}
