//! A device's settings. One type is both the flags of `run` and the keys of a profile, so the two cannot drift apart.

use std::net::{IpAddr, SocketAddr};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, ensure};
use serde::Deserialize;
use understudy_visit::rounds::Layout;

use super::Places;
use super::buttons::CallButton;
use crate::device_file::DeviceFile;
use crate::mqtt::{BadId, BrokerAddress, DeviceId, Login};
use crate::web::{Colour, Look};

const FILE: DeviceFile = DeviceFile { called: "device profile", folder: "", manual: "`run --help`" };

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub enum RobotChoice {
    Simulated,
    None,
    Real(DeviceId),
}

impl FromStr for RobotChoice {
    type Err = BadId;

    fn from_str(text: &str) -> Result<Self, BadId> {
        match text {
            "simulated" => Ok(Self::Simulated),
            "none" => Ok(Self::None),
            id => id.parse().map(Self::Real),
        }
    }
}

impl TryFrom<String> for RobotChoice {
    type Error = BadId;

    fn try_from(text: String) -> Result<Self, BadId> {
        text.parse()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum KitchenChoice {
    Simulated,
    External,
}

#[derive(Debug, Default, PartialEq, Deserialize, clap::Args)]
#[serde(deny_unknown_fields)]
#[command(next_help_heading = "Device (a flag beats the profile)")]
pub struct Profile {
    #[arg(skip)]
    format: Option<i64>,
    /// This kiosk's name in MQTT topics [default: kiosk]
    #[arg(long)]
    pub id: Option<DeviceId>,
    /// The name at the top of the screen [default: the scenario's]
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
    /// The screen's main colour, dark enough for text [default: a deep green]
    #[arg(long, value_name = "#RRGGBB")]
    pub colour: Option<Colour>,
    /// The screen's background, light enough for text [default: cream]
    #[arg(long, value_name = "#RRGGBB")]
    pub background: Option<Colour>,
    /// A picture to show beside the name
    #[arg(long, value_name = "FILE")]
    pub logo: Option<PathBuf>,
    /// A folder of pictures named after dishes, such as "tomato soup.jpg"
    #[arg(long, value_name = "DIR")]
    pub pictures: Option<PathBuf>,
    /// The screen's address; port 0 takes any free port [default: 127.0.0.1:8080]
    #[arg(long, value_name = "IP:PORT")]
    pub listen: Option<SocketAddr>,
    /// A file with the token that the screen needs; made if it is missing [default: beyond loopback, one in the state folder]
    #[arg(long, value_name = "FILE")]
    pub token_file: Option<PathBuf>,
    /// Join this broker, mqtt://HOST[:PORT] or mqtts://HOST[:PORT] [default: run an embedded one]
    #[arg(long, value_name = "URL")]
    pub broker: Option<BrokerAddress>,
    /// The embedded broker's port; 0 takes any [default: 1883 if it is free]
    #[arg(long, value_name = "PORT", conflicts_with = "broker")]
    pub broker_port: Option<u16>,
    /// The embedded broker's address; beyond loopback it needs --broker-password-file [default: 127.0.0.1]
    #[arg(long, value_name = "IP", conflicts_with = "broker")]
    pub broker_ip: Option<IpAddr>,
    #[command(flatten)]
    #[serde(default)]
    pub broker_login: Login,
    /// Who carries out commands and calls; with none, they become alerts for a person [default: simulated]
    #[arg(long, visible_alias = "service", value_name = "simulated|none|ID")]
    #[serde(alias = "service")]
    pub robot: Option<RobotChoice>,
    /// What the robot's actions and places are called: a bundled robot profile or a file [default: as in the scenario]
    #[arg(long, value_name = "NAME|FILE")]
    pub robot_profile: Option<String>,
    /// A table's call button, by its MQTT topic; once for each
    #[arg(long, value_name = "PLACE=TOPIC")]
    #[serde(default)]
    pub button: Vec<CallButton>,
    /// The address of the page on which guests call the robot; it writes the tables' QR codes [default: none]
    #[arg(long, value_name = "IP:PORT")]
    pub calls: Option<SocketAddr>,
    /// Fill the tables that nobody plays with simulated guests
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    pub simulated_guests: Option<bool>,
    /// Who answers orders and bills [default: simulated, unless a broker, robot, till or printer is named]
    #[arg(long)]
    pub kitchen: Option<KitchenChoice>,
    /// Who takes payments: staff on the console, or a till such as `understudy till` [default: counter]
    #[arg(long, value_name = "counter|ID")]
    pub till: Option<DeviceId>,
    /// Send an order to the kitchen only once it is paid for
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    pub pay_first: Option<bool>,
    /// The printer of kitchen tickets, as `understudy printer` names it [default: none]
    #[arg(long, value_name = "ID")]
    pub ticket_printer: Option<DeviceId>,
    /// The printer of receipts, which may be the same [default: none]
    #[arg(long, value_name = "ID")]
    pub receipt_printer: Option<DeviceId>,
    /// What a receipt says under the title, such as an address and a tax number
    #[arg(long, value_name = "TEXT")]
    pub receipt_header: Option<String>,
    /// The device that hears the guest [default: the system's]
    #[arg(long, value_name = "NAME|none")]
    pub microphone: Option<String>,
    /// The device that speaks the replies [default: the system's]
    #[arg(long, value_name = "NAME|none")]
    pub speaker: Option<String>,
    /// Listen only while the screen's button is held
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    pub press_to_talk: Option<bool>,
    /// Do not listen while speaking
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    pub half_duplex: Option<bool>,
    /// The Whisper model: tiny, base, small, or a ggml file [default: base]
    #[arg(long, value_name = "SIZE|FILE")]
    pub model: Option<String>,
    /// Threads for recognizing and speaking [default: one for each core, up to 4]
    #[arg(long, value_name = "N")]
    pub threads: Option<std::num::NonZeroUsize>,
    /// The folder for the journal [default: ~/.local/state/understudy/ID]
    #[arg(long, value_name = "DIR")]
    pub state_dir: Option<PathBuf>,
    /// How many days of business guests' words and names are kept; sales are kept for good [default: 30]
    #[arg(long, value_name = "N")]
    pub keep_days: Option<std::num::NonZeroU32>,
    /// After this long away, a basket is dropped and an unanswered order waits for staff [default: 600]
    #[arg(long, value_name = "SECONDS")]
    pub long_outage: Option<std::num::NonZeroU32>,
    /// Announce the kiosk to Home Assistant
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    pub home_assistant: Option<bool>,

    // Other commands take these too, so their flags are declared with those.
    #[arg(skip)]
    pub scenario: Option<String>,
    #[arg(skip)]
    pub menu: Option<PathBuf>,
    #[arg(skip)]
    pub answers: Option<PathBuf>,
    #[arg(skip)]
    pub place: Option<Places>,
    #[arg(skip)]
    pub currency: Option<String>,
    #[arg(skip)]
    pub tax_added: Option<bool>,
    #[arg(skip)]
    pub sure: Option<f32>,
    #[arg(skip)]
    pub tap_to_confirm: Option<bool>,
    #[arg(skip)]
    pub attitude: Option<String>,
    #[arg(skip)]
    pub upsell: Option<bool>,
}

impl Profile {
    /// Reads a bundled profile or a file.
    pub fn load(name: &str) -> anyhow::Result<Self> {
        let (source, folder) = FILE.find(name)?;
        let profile: Self = FILE.parse(&source)?;
        Ok(match folder {
            Some(folder) => profile.within(folder),
            None => profile,
        })
    }

    /// Paths in a file are taken from the file's own folder, wherever the kiosk is started.
    fn within(mut self, folder: &Path) -> Self {
        let paths = [
            &mut self.menu,
            &mut self.answers,
            &mut self.state_dir,
            &mut self.token_file,
            &mut self.logo,
            &mut self.pictures,
        ];
        for path in paths.into_iter().flatten().chain(self.broker_login.files()) {
            *path = folder.join(&path);
        }
        for name in [&mut self.scenario, &mut self.model, &mut self.robot_profile].into_iter().flatten() {
            if name.contains(['/', '.']) {
                *name = folder.join(&name).display().to_string();
            }
        }
        self
    }

    pub fn look(&self) -> anyhow::Result<Look> {
        Look::new(self.colour, self.background, self.logo.clone(), self.pictures.clone())
    }

    /// Whether the settings for a robot that serves several tables fit these.
    pub fn check_floor(&self, layout: Option<&Layout>) -> anyhow::Result<()> {
        let Some(layout) = layout else {
            let has_any = !self.button.is_empty() || self.calls.is_some() || self.simulated_guests == Some(true);
            ensure!(!has_any, "buttons, calls and simulated guests need several tables; give --place once for each");
            return Ok(());
        };
        ensure!(self.robot != Some(RobotChoice::None), "a kiosk needs a robot to serve several places");
        for (index, button) in self.button.iter().enumerate() {
            layout.table(&button.place).with_context(|| format!("the button on {:?}", button.topic))?;
            let is_new = self.button[..index].iter().all(|other| other.topic != button.topic);
            ensure!(is_new, "two buttons have the topic {:?}; give each its own", button.topic);
        }
        Ok(())
    }

    pub fn kiosk_id(&self) -> Result<DeviceId, BadId> {
        self.id.clone().map_or_else(|| "kiosk".parse(), Ok)
    }

    pub fn state_folder(&self) -> Result<PathBuf, BadId> {
        let usual = dirs::state_dir().unwrap_or_default().join("understudy").join(self.kiosk_id()?.to_string());
        Ok(self.state_dir.clone().unwrap_or(usual))
    }

    /// These flags, with the gaps filled from a profile.
    pub fn or(self, profile: Self) -> Self {
        Self {
            id: self.id.or(profile.id),
            title: self.title.or(profile.title),
            colour: self.colour.or(profile.colour),
            background: self.background.or(profile.background),
            logo: self.logo.or(profile.logo),
            pictures: self.pictures.or(profile.pictures),
            listen: self.listen.or(profile.listen),
            token_file: self.token_file.or(profile.token_file),
            // Asking for the embedded broker's address is asking for the embedded broker.
            broker: self.broker.or(profile.broker.filter(|_| self.broker_port.is_none() && self.broker_ip.is_none())),
            broker_ip: self.broker_ip.or(profile.broker_ip),
            broker_login: self.broker_login.or(profile.broker_login),
            broker_port: self.broker_port.or(profile.broker_port),
            robot: self.robot.or(profile.robot),
            button: if self.button.is_empty() { profile.button } else { self.button },
            calls: self.calls.or(profile.calls),
            simulated_guests: self.simulated_guests.or(profile.simulated_guests),
            kitchen: self.kitchen.or(profile.kitchen),
            till: self.till.or(profile.till),
            pay_first: self.pay_first.or(profile.pay_first),
            ticket_printer: self.ticket_printer.or(profile.ticket_printer),
            receipt_printer: self.receipt_printer.or(profile.receipt_printer),
            receipt_header: self.receipt_header.or(profile.receipt_header),
            microphone: self.microphone.or(profile.microphone),
            speaker: self.speaker.or(profile.speaker),
            press_to_talk: self.press_to_talk.or(profile.press_to_talk),
            half_duplex: self.half_duplex.or(profile.half_duplex),
            model: self.model.or(profile.model),
            threads: self.threads.or(profile.threads),
            state_dir: self.state_dir.or(profile.state_dir),
            robot_profile: self.robot_profile.or(profile.robot_profile),
            keep_days: self.keep_days.or(profile.keep_days),
            long_outage: self.long_outage.or(profile.long_outage),
            home_assistant: self.home_assistant.or(profile.home_assistant),
            ..profile
        }
    }
}

#[cfg(test)]
mod tests {
    use understudy_problem::{Problems, Source};

    use super::*;

    fn parse(text: &str) -> Result<Profile, Problems> {
        FILE.parse(&Source::new("door.toml", text))
    }

    #[test]
    fn every_bundled_profile_loads() {
        for name in FILE.bundled() {
            Profile::load(name).unwrap();
        }
        assert!(FILE.bundled().any(|name| name == "laptop"));
    }

    #[test]
    fn a_mistake_names_its_line_and_cure() {
        for (text, expected) in [
            (
                "format = 1\nmicrofone = \"none\"",
                ["door.toml:2: no setting \"microfone\"", "did you mean \"microphone\"?"],
            ),
            ("format = 1\n\nid = \"a/b\"", ["door.toml:3: \"a/b\" cannot be an id", "table-4"]),
            ("format = 1\nbroker = \"here\"", ["door.toml:2", "mqtt://HOST"]),
            ("format = 1\nrobot = none", ["door.toml:2", "text in quotes"]),
            ("# new\nformat = 2", ["door.toml:2", "format = 1"]),
            ("", ["door.toml:1", "format = 1"]),
        ] {
            let shown = parse(text).unwrap_err().to_string();
            assert!(expected.iter().all(|part| shown.contains(part)), "{shown}");
        }
    }

    #[test]
    fn a_flag_beats_the_profile() {
        let profile = parse("format = 1\nid = \"door\"\nhalf_duplex = true\nbroker = \"mqtt://localhost\"").unwrap();
        let merged = Profile { half_duplex: Some(false), broker_port: Some(0), ..Profile::default() }.or(profile);
        assert_eq!((merged.id, merged.half_duplex, merged.broker), ("door".parse().ok(), Some(false), None));
    }

    #[test]
    fn paths_start_at_the_profiles_folder_and_names_stay_names() {
        let profile = parse("format = 1\nmenu = \"menu.csv\"\nscenario = \"./cafe\"\nmodel = \"tiny\"").unwrap();
        let Profile { menu, scenario, model, .. } = profile.within(Path::new("/shop"));
        assert_eq!(menu, Some("/shop/menu.csv".into()));
        assert_eq!((scenario.as_deref(), model.as_deref()), (Some("/shop/./cafe"), Some("tiny")));
    }
}
