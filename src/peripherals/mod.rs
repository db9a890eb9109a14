//! Tills and printers. Each is an MQTT client that does what kiosks ask of it once, however often they ask.

mod escpos;
mod memory;
mod printer;
mod square;
mod till;

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use anyhow::Result;
pub use escpos::{PrinterAddress, Roll};
pub use memory::Memory;
pub use printer::Printer;
use serde::Serialize;
use serde::de::DeserializeOwned;
pub use square::Square;
pub use till::Till;
use understudy_wire::DeviceKind;

use crate::mqtt::{Broker, Channel, DeviceId, Link, LinkEvent};

/// How often one looks after its work when nothing is asked of it.
const PULSE: Duration = Duration::from_millis(250);

/// Its work may block, so it has a thread of its own.
pub trait Peripheral: Send + 'static {
    type Request: DeserializeOwned + Send;
    type Answer: Serialize + Send;
    const KIND: DeviceKind;
    /// A kiosk's channels for the requests and for the answers.
    const CHANNELS: [Channel; 2];

    fn is_asked(request: &Self::Request, id: &DeviceId) -> bool;

    /// Takes the requests that have come since the last call, each with its kiosk, and gives the answers that are due.
    fn work(&mut self, requests: Vec<(DeviceId, Self::Request)>) -> Result<Vec<(DeviceId, Self::Answer)>>;
}

/// Runs until its own memory fails, since it could then no longer tell what it has done.
pub async fn serve<P: Peripheral>(broker: Broker, id: DeviceId, mut peripheral: P) -> Result<()> {
    let [asked_on, answers_on] = P::CHANNELS;
    let mut link = Link::open(&broker, &id, P::KIND, vec![asked_on.of_everyone()]);
    let ((ask, requests), (answer, mut answers)) = (channel(), tokio::sync::mpsc::unbounded_channel());
    let mut worker = tokio::task::spawn_blocking(move || {
        loop {
            let first = match requests.recv_timeout(PULSE) {
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
                first => first.ok(),
            };
            peripheral
                .work(first.into_iter().chain(requests.try_iter()).collect())?
                .into_iter()
                .for_each(|it| _ = answer.send(it));
        }
    });
    loop {
        tokio::select! {
            event = link.next() => if let LinkEvent::Received(message) = event {
                let request = message.read().filter(|request| P::is_asked(request, &id));
                _ = request.map(|request| ask.send((message.topic.device, request)));
            },
            Some((kiosk, answer)) = answers.recv() => link.publish(&kiosk.topic(answers_on), &answer),
            ending = &mut worker => return ending?,
        }
    }
}
