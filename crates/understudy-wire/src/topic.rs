//! Topics, and how each is delivered.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

const ROOT: &str = "understudy";
pub const LARGEST_PAYLOAD: usize = 256 << 10;
pub const LARGEST_REPORT: usize = 16 << 20;

/// Names a kiosk or a robot. It is always safe as one segment of a topic or a path.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(try_from = "String")]
pub struct DeviceId(String);

#[derive(Debug, thiserror::Error)]
#[error("{0:?} cannot be an id: use 1 to 64 letters, digits, \"-\" and \"_\", such as \"table-4\"")]
pub struct BadId(String);

impl TryFrom<String> for DeviceId {
    type Error = BadId;

    fn try_from(text: String) -> Result<Self, BadId> {
        let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        if is_plain && (1..=64).contains(&text.len()) { Ok(Self(text)) } else { Err(BadId(text)) }
    }
}

impl FromStr for DeviceId {
    type Err = BadId;

    fn from_str(text: &str) -> Result<Self, BadId> {
        text.to_owned().try_into()
    }
}

impl fmt::Display for DeviceId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl DeviceId {
    /// Stands for all the kiosks on a broker.
    pub fn shop() -> Self {
        Self("shop".to_owned())
    }

    /// The till that staff play, on the console.
    pub fn counter() -> Self {
        Self("counter".to_owned())
    }

    /// The id of a simulated helper of this device, such as `kiosk-robot`.
    pub fn companion(&self, kind: &'static str) -> Self {
        Self(format!("{:.room$}-{kind}", self.0, room = 63 - kind.len()))
    }

    pub fn topic(&self, channel: Channel) -> Topic {
        Topic { device: self.clone(), channel }
    }
}

macro_rules! channels {
    ($($variant:ident = $name:literal,)*) => {
        /// The part of a topic after the device's id.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Channel { $($variant),* }

        impl Channel {
            const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }
        }
    };
}

channels! {
    Status = "status",
    State = "state",
    Turns = "turns",
    Orders = "orders",
    OrderStatus = "orders/status",
    Bills = "bills",
    Payments = "payments",
    PaymentStatus = "payments/status",
    Prints = "prints",
    PrintStatus = "prints/status",
    Messages = "messages",
    Decisions = "decisions",
    Alerts = "alerts",
    Metrics = "metrics",
    Input = "input",
    Control = "control",
    ControlResult = "control/result",
    Menu = "menu",
    Numbers = "numbers",
    Stock = "stock",
    Commands = "commands",
    Cancel = "commands/cancel",
    Results = "results",
    Hold = "hold",
    Observations = "observations",
}

impl Channel {
    pub fn is_retained(self) -> bool {
        matches!(self, Self::Status | Self::State | Self::Hold | Self::Menu | Self::Numbers | Self::Stock)
    }

    /// Whether it goes at QoS 0. Each kiosk hears every other's claim to numbers, and at QoS 1 a large fleet's claims
    /// would fill the broker's queue for it and push out orders.
    pub fn is_sent_once(self) -> bool {
        matches!(self, Self::Metrics | Self::Numbers)
    }

    /// Whether a message waits in a queue while the broker is away. The others are sent afresh by their owners,
    /// or are requests, which must not take effect long after they were made.
    pub fn waits_for_broker(self) -> bool {
        use Channel::{Cancel, Commands, Control, Input, Metrics, Orders, Payments, Prints};
        !self.is_retained()
            && !matches!(self, Metrics | Orders | Payments | Prints | Commands | Cancel | Input | Control)
    }

    /// Whether a retained message is ignored: acting on it would repeat an old request at every reconnection.
    pub fn ignores_retained(self) -> bool {
        use Channel::{Cancel, Commands, Control, Input, Observations, Payments, Prints};
        matches!(self, Input | Control | Commands | Cancel | Observations | Payments | Prints)
    }

    /// In bytes. What grows with a menu or with a day's trade may be far larger than a request.
    pub fn largest_payload(self) -> usize {
        let may_be_large = matches!(self, Self::State | Self::Menu | Self::Turns | Self::ControlResult);
        if may_be_large { LARGEST_REPORT } else { LARGEST_PAYLOAD }
    }

    /// The filter for this channel of every device.
    pub fn of_everyone(self) -> String {
        format!("{ROOT}/+/{}", self.name())
    }
}

/// `understudy/<device>/<channel>`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Topic {
    pub device: DeviceId,
    pub channel: Channel,
}

impl Topic {
    /// The filter for every topic.
    pub const ALL: &str = "understudy/#";

    pub fn parse(text: &str) -> Option<Self> {
        let (device, name) = text.strip_prefix(ROOT)?.strip_prefix('/')?.split_once('/')?;
        let channel = *Channel::ALL.iter().find(|channel| channel.name() == name)?;
        Some(Self { device: device.parse().ok()?, channel })
    }
}

impl fmt::Display for Topic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{ROOT}/{}/{}", self.device, self.channel.name())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn every_topic_parses_back_and_is_documented() {
        let device: DeviceId = "table-4".parse().unwrap();
        assert_eq!(device.topic(Channel::OrderStatus).to_string(), "understudy/table-4/orders/status");
        for &channel in Channel::ALL {
            let topic = device.topic(channel);
            assert_eq!(Topic::parse(&topic.to_string()), Some(topic));
            assert!(
                include_str!("../../../docs/mqtt.md").contains(&format!("| `{}` |", channel.name())),
                "{channel:?}"
            );
        }
    }

    #[test]
    fn an_id_is_one_plain_segment() {
        for bad in ["", "a/b", "+", "#", "$SYS", "a b", "..", "café", &"x".repeat(65)] {
            assert!(bad.parse::<DeviceId>().is_err(), "{bad}");
        }
        let longest: DeviceId = "x".repeat(64).parse().unwrap();
        assert!(longest.companion("robot").to_string().parse::<DeviceId>().is_ok());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn whatever_parses_prints_the_same(text in "(understudy/)?[a-c+#/é]{0,3}/?(orders|hold|/status|.){0,2}") {
            prop_assert!(Topic::parse(&text).is_none_or(|topic| topic.to_string() == text));
        }
    }
}
