//! `understudy run`: the kiosk, with microphone, screen, voice and MQTT.

use std::io::Write;
use std::net::{Ipv4Addr, SocketAddr};

use anyhow::{Result, ensure};

use super::ScenarioArgs;
use super::models::ModelArgs;
use crate::audio::NO_DEVICE;
use crate::mqtt::{Broker, BrokerAddress, DeviceId, Topic, start_embedded_broker};
use crate::runtime::{self, Kiosk, KitchenChoice, ListenerSettings, Profile, RobotChoice, Site, Sound};
use crate::web::{self, Server, Token};

const DEFAULT_LISTEN: (Ipv4Addr, u16) = (Ipv4Addr::LOCALHOST, 8080);

/// Run the kiosk: microphone, screen, voice and MQTT.
#[derive(clap::Args, Debug)]
pub struct Args {
    /// A device profile: laptop, mars-escape, or a TOML file.
    #[arg(long, default_value = "laptop", value_name = "NAME|FILE")]
    device: String,
    #[command(flatten)]
    scenario: ScenarioArgs,
    #[command(flatten)]
    flags: Profile,
}

pub fn run(args: Args) -> Result<()> {
    let profile = args.flags.or(Profile::load(&args.device)?);
    runtime::until_interrupted(serve(args.scenario.or(&profile), profile))
}

async fn serve(scenario: ScenarioArgs, profile: Profile) -> Result<()> {
    // Ports come first, so that a taken one is reported before anything slow is loaded.
    let server = Server::bind(
        profile.listen.unwrap_or(DEFAULT_LISTEN.into()),
        profile.token_file.as_deref().map(Token::from_file).transpose()?,
    )
    .await?;
    let broker = match profile.broker.clone() {
        Some(address) => Broker::new(address, &profile.broker_login)?,
        None => start_embedded_broker(profile.broker_ip, profile.broker_port, &profile.broker_login)?,
    };
    let mut models = ModelArgs { threads: profile.threads.map(usize::from), ..ModelArgs::default() };
    models.model = profile.model.clone().unwrap_or(models.model);
    let kiosk = scenario.open(&models)?;

    let site = site(&profile, &kiosk)?;
    let banner = banner(server.address, &broker.address, &site);
    let sound = sound(&profile, models, &kiosk)?;
    let mut live = site.open(kiosk, sound, &broker)?;
    tokio::spawn(web::serve_screen(server, live.feed()));
    write!(std::io::stdout(), "{banner}")?;
    loop {
        live.attend().await;
    }
}

fn site(profile: &Profile, kiosk: &Kiosk) -> Result<Site> {
    let id: DeviceId = profile.id.clone().map_or_else(|| "kiosk".parse(), Ok)?;
    let robot = profile.robot.clone().unwrap_or(RobotChoice::Simulated);
    ensure!(
        robot != RobotChoice::Real(id.clone()),
        "the kiosk and its robot are both \"{id}\"; change --id or --robot"
    );
    // A kitchen that says "ready" by itself must never be a surprise beside real machines.
    let is_trial = profile.broker.is_none() && !matches!(robot, RobotChoice::Real(_));
    let usual_state_dir = || dirs::state_dir().unwrap_or_default().join("understudy").join(id.to_string());
    Ok(Site {
        title: profile.title.clone().unwrap_or_else(|| kiosk.scenario().title.clone()),
        place: kiosk.place().to_owned(),
        kitchen: profile.kitchen.unwrap_or(if is_trial { KitchenChoice::Simulated } else { KitchenChoice::External }),
        state_dir: profile.state_dir.clone().unwrap_or_else(usual_state_dir),
        robot,
        id,
    })
}

fn sound(profile: &Profile, models: ModelArgs, kiosk: &Kiosk) -> Result<Sound> {
    let settings = ListenerSettings {
        microphone: profile.microphone.as_deref().unwrap_or("default").to_owned(),
        half_duplex: profile.half_duplex.unwrap_or_default(),
        press_to_talk: profile.press_to_talk.unwrap_or_default(),
    };
    // Loaded here, so that a wrong --model is an error and not a deaf kiosk.
    let ears = (settings.microphone != NO_DEVICE).then(|| models.ears(kiosk.menu())).transpose()?;
    let speaker = profile.speaker.as_deref().unwrap_or("default");
    Ok(Sound::start(settings, speaker, ears, move || models.voice()))
}

fn banner(screen: SocketAddr, broker: &BrokerAddress, site: &Site) -> String {
    let port = screen.port();
    let local = if screen.ip().is_unspecified() { (Ipv4Addr::LOCALHOST, port).into() } else { screen };
    let mut rows = vec![("Screen", format!("http://{local}"))];
    if !screen.ip().is_loopback() {
        rows.push(("", "anyone who can reach this port can order; keep it on a network that you trust".to_owned()));
    } else if let Some(login) = ssh_login() {
        rows.push(("", format!("from your own computer, first run: ssh -L {port}:{screen} {login}")));
    }
    let tls = if broker.tls { " --tls-use-os-certs" } else { "" };
    let (host, port) = (broker.host.trim_matches(['[', ']']), broker.port);
    rows.push(("Broker", broker.to_string()));
    rows.push(("Watch", format!("mosquitto_sub -h {host} -p {port}{tls} -v -t '{}'", Topic::ALL)));
    rows.push(match &site.robot {
        RobotChoice::Simulated => ("Robot", "simulated".to_owned()),
        RobotChoice::None => ("Robot", "none; its tasks become alerts".to_owned()),
        RobotChoice::Real(id) => ("Robot", id.to_string()),
    });
    rows.push(match site.kitchen {
        KitchenChoice::Simulated => ("Kitchen", "simulated".to_owned()),
        KitchenChoice::External => ("Kitchen", "over MQTT; add --kitchen simulated to try without one".to_owned()),
    });
    let table: String = rows.iter().map(|(name, text)| format!("  {name:8} {text}\n")).collect();
    format!("\nUnderstudy is running as \"{}\". Ctrl-C stops it.\n\n{table}\n", site.id)
}

/// How the user reached this machine, if it was by SSH.
fn ssh_login() -> Option<String> {
    let connection = std::env::var("SSH_CONNECTION").ok()?;
    let [_, _, host, port] = connection.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    let user = std::env::var("USER").map(|user| format!("{user}@")).unwrap_or_default();
    Some(if port == "22" { format!("{user}{host}") } else { format!("-p {port} {user}{host}") })
}
