//! `understudy run`: the kiosk, with microphone, screen, voice and MQTT.

use std::io::{IsTerminal, Write};
use std::net::Ipv4Addr;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use understudy_speech::audio::NO_DEVICE;
use understudy_visit::rounds::Layout;
use understudy_wire::WHOLE_FLOOR;

use super::ScenarioArgs;
use super::models::ModelArgs;
use crate::journal::Journal;
use crate::mqtt::{Broker, BrokerAddress, DeviceId, Topic, start_embedded_broker};
use crate::robot::RobotProfile;
use crate::runtime::{
    self, Checkout, Kiosk, KitchenChoice, ListenerSettings, Profile, Reload, RobotChoice, Site, Sound, Watchdog,
};
use crate::web::{self, AccessToken, CallPage, Server};

const DEFAULT_LISTEN: (Ipv4Addr, u16) = (Ipv4Addr::LOCALHOST, 8080);
const USUAL_DAYS_KEPT: u32 = 30;

/// Run the kiosk: microphone, screen, voice and MQTT.
#[derive(clap::Args, Debug)]
pub struct Args {
    /// A device profile: laptop, pi4, pi5, screenless-robot, dining-room, six-tables, mars-escape, or a TOML file.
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
    // Ports and the journal come first, so that a taken one is reported before anything slow is loaded.
    let (listen, folder) = (profile.listen.unwrap_or(DEFAULT_LISTEN.into()), profile.state_folder()?);
    let token_file = profile.token_file.clone().or_else(|| (!listen.ip().is_loopback()).then(|| folder.join("token")));
    let token = token_file.as_deref().map(AccessToken::from_file).transpose()?;
    let server = Server::bind(listen, token.clone()).await?;
    let call_page = match profile.calls {
        Some(address) => Some(CallPage::bind(address).await?),
        None => None,
    };
    let broker = match profile.broker.clone() {
        Some(address) => Broker::new(address, &profile.broker_login)?,
        None => start_embedded_broker(profile.broker_ip, profile.broker_port, &profile.broker_login)?,
    };
    let journal = Journal::open(&folder, profile.keep_days.map_or(USUAL_DAYS_KEPT, u32::from))?;

    let (models, look) = (ModelArgs::of(&profile), profile.look()?);
    let robot_profile = RobotProfile::load_if_named(profile.robot_profile.as_deref())?;
    let saves = runtime::watch_file(crate::studio::latest_save(scenario.name().as_ref()));
    let load = loader(scenario.clone(), robot_profile.clone());
    let kiosk = load()?;
    let layout = scenario.layout(kiosk.floor.repertoire(), &robot_profile)?;
    let site = Site { robot_profile, ..site(&profile, &kiosk, layout)? };
    let call_page = call_page.map(|page| page.issue_codes(&scenario.place, &site.title, &folder)).transpose()?;

    let hint = token.zip(token_file).map(|(token, file)| token.hint(&file, std::io::stdout().is_terminal()));
    let codes = call_page.as_ref().map(|page| page.sheet.as_path());
    let banner = banner(&server, &hint.unwrap_or_default(), &broker.address, &site, &kiosk, codes);
    let mut live = site.open(&kiosk, sound(&profile, models, &kiosk)?, &broker, journal)?;
    drop(kiosk);
    live.reload_with(load, saves);
    tokio::spawn(web::serve_screen(server, live.feed(), look));
    if let Some(page) = call_page {
        tokio::spawn(page.serve(live.calls()));
    }
    write!(std::io::stdout(), "{banner}")?;
    let mut watchdog = Watchdog::ready();
    loop {
        tokio::select! {
            _ = live.attend() => {}
            () = watchdog.beat() => {}
        }
    }
}

fn loader(scenario: ScenarioArgs, robot_profile: RobotProfile) -> Reload {
    Arc::new(move || {
        let kiosk = scenario.open()?;
        scenario.layout(kiosk.floor.repertoire(), &robot_profile)?;
        Ok(kiosk)
    })
}

fn site(profile: &Profile, kiosk: &Kiosk, layout: Option<Layout>) -> Result<Site> {
    profile.check_floor(layout.as_ref())?;
    let usual = Site::simulated(profile.kiosk_id()?, kiosk);
    let (id, robot) = (&usual.id, profile.robot.clone().unwrap_or(RobotChoice::Simulated));
    ensure!(
        robot != RobotChoice::Real(id.clone()),
        "the kiosk and its robot are both \"{id}\"; change --id or --robot"
    );
    // Nothing is simulated for a role that gives a robot nothing to do.
    let is_idle = !kiosk.scenario().has_robot() && !kiosk.floor.repertoire().has_forms();
    let robot = if is_idle && robot == RobotChoice::Simulated { RobotChoice::None } else { robot };
    let is_real = matches!(robot, RobotChoice::Real(_));
    ensure!(
        is_real || profile.robot_profile.is_none(),
        "a robot profile is for a robot of its own; name one with --robot ID"
    );
    // A kitchen that says "ready" by itself must never be a surprise beside real machines.
    let is_trial = profile.broker.is_none() && profile.broker_ip.is_none() && !is_real;
    let title = profile.title.clone().unwrap_or_else(|| usual.title.clone());
    let header = profile.receipt_header.iter().flat_map(|text| text.lines());
    let checkout = Checkout {
        terminal: profile.till.clone().filter(|till| *till != DeviceId::counter()),
        pays_first: profile.pay_first.unwrap_or_default(),
        ticket_printer: profile.ticket_printer.clone(),
        receipt_printer: profile.receipt_printer.clone(),
        receipt_header: [title.as_str()].into_iter().chain(header).map(str::to_owned).collect(),
    };
    let is_trial = is_trial
        && checkout.terminal.is_none()
        && checkout.ticket_printer.is_none()
        && checkout.receipt_printer.is_none();
    let kitchen = profile.kitchen.unwrap_or(if is_trial { KitchenChoice::Simulated } else { KitchenChoice::External });
    let has_simulated_guests = profile.simulated_guests.unwrap_or_default();
    ensure!(
        !has_simulated_guests || kitchen == KitchenChoice::Simulated && checkout.terminal.is_none(),
        "simulated guests must not order from a real kitchen or till; add --kitchen simulated, and name no --till"
    );
    Ok(Site {
        title,
        checkout,
        kitchen,
        place: if layout.is_some() { WHOLE_FLOOR.to_owned() } else { usual.place.clone() },
        layout,
        buttons: profile.button.clone(),
        has_simulated_guests,
        long_outage: profile.long_outage.map_or(usual.long_outage, |seconds| Duration::from_secs(seconds.get().into())),
        home_assistant: profile.home_assistant.unwrap_or_default(),
        robot,
        ..usual
    })
}

fn sound(profile: &Profile, models: ModelArgs, kiosk: &Kiosk) -> Result<Sound> {
    let settings = ListenerSettings {
        microphone: profile.microphone.as_deref().unwrap_or("default").to_owned(),
        half_duplex: profile.half_duplex.unwrap_or_default(),
        press_to_talk: profile.press_to_talk.unwrap_or_default(),
    };
    // Loaded here, so that a wrong --model is an error and not a deaf kiosk.
    let ears = (settings.microphone != NO_DEVICE).then(|| models.ears(&kiosk.names())).transpose()?;
    let speaker = profile.speaker.as_deref().unwrap_or("default");
    Ok(Sound::start(settings, speaker, ears, move || models.voice()))
}

fn banner(
    server: &Server,
    token_hint: &str,
    broker: &BrokerAddress,
    site: &Site,
    kiosk: &Kiosk,
    codes: Option<&Path>,
) -> String {
    let (screen, is_service) = (server.address, kiosk.view().is_service);
    let mut rows = vec![("Screen", format!("{}{token_hint}", server.url()))];
    if let Some(login) = ssh_login().filter(|_| screen.ip().is_loopback()) {
        rows.push(("", format!("from your own computer, first run: ssh -L {}:{screen} {login}", screen.port())));
    }
    let tls = if broker.tls { " --tls-use-os-certs" } else { "" };
    let (host, port) = (broker.host.trim_matches(['[', ']']), broker.port);
    rows.push(("Broker", broker.to_string()));
    rows.push(("Watch", format!("mosquitto_sub -h {host} -p {port}{tls} -v -t '{}'", Topic::ALL)));
    rows.push(("Console", format!("understudy console --broker {broker}")));
    let doer = match &site.robot {
        RobotChoice::Simulated => "simulated".to_owned(),
        RobotChoice::None => "none; its tasks become alerts".to_owned(),
        RobotChoice::Real(id) => id.to_string(),
    };
    rows.push((if is_service { "Service" } else { "Robot" }, doer));
    let is_simulated = site.kitchen == KitchenChoice::Simulated;
    let counter = if is_simulated { "simulated" } else { "the counter, on the console" };
    rows.push(("Till", site.checkout.terminal.as_ref().map_or_else(|| counter.to_owned(), DeviceId::to_string)));
    rows.push(match site.kitchen {
        KitchenChoice::Simulated => ("Kitchen", "simulated".to_owned()),
        KitchenChoice::External => ("Kitchen", "over MQTT; add --kitchen simulated to try without one".to_owned()),
    });
    rows.extend(codes.map(|sheet| ("Calls", format!("print the tables' codes from {}", sheet.display()))));
    if site.has_simulated_guests {
        rows.push(("Guests", "simulated; tap a table on the screen to play it".to_owned()));
    } else if site.layout.is_none()
        && site.robot == RobotChoice::Simulated
        && kiosk.floor.repertoire().drive().is_some()
    {
        rows.push(("Try", "six tables and simulated guests: make dining-room, or add --device dining-room".to_owned()));
    }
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
