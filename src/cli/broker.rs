//! The flags that name a broker to join.

use crate::mqtt::{Broker, BrokerAddress, Login};

#[derive(clap::Args, Debug)]
#[command(next_help_heading = "Broker")]
pub struct BrokerArgs {
    /// mqtt://HOST[:PORT] or mqtts://HOST[:PORT]
    #[arg(long, value_name = "URL", default_value = "mqtt://127.0.0.1")]
    broker: BrokerAddress,
    #[command(flatten)]
    login: Login,
}

impl BrokerArgs {
    pub fn open(&self) -> anyhow::Result<Broker> {
        Broker::new(self.broker.clone(), &self.login)
    }
}
