//! The wiring: threads, queues and the clock that join the pure core to the world.

mod buttons;
mod clock;
mod describe;
mod dispatch;
mod hearing;
mod hold;
mod home_assistant;
mod kiosk;
mod live;
mod metrics;
mod offline;
mod outstanding;
mod places;
mod profile;
mod recorder;
mod recovery;
mod setup;
mod site;
mod sound;
mod upgrade;
mod voice;
mod watchdog;

pub use describe::{describe_command, describe_lines};
pub use hearing::{HearingEvent, Listener, ListenerSettings, hints};
pub use kiosk::Kiosk;
pub use live::{Live, Reload, Taken, watch_file};
pub use offline::Offline;
pub use outstanding::Checkout;
pub use places::Places;
pub use profile::{KitchenChoice, Profile, RobotChoice};
pub use recorder::deeds;
pub use setup::Setup;
pub use site::Site;
pub use sound::Sound;
use tokio::signal::unix::{SignalKind, signal};
pub use watchdog::Watchdog;

/// Runs `work` on this thread, with another for the network, until it ends or the process is asked to stop.
pub fn until_interrupted(work: impl Future<Output = anyhow::Result<()>>) -> anyhow::Result<()> {
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    let ending = runtime.block_on(async {
        let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
        tokio::select! {
            ending = work => ending,
            _ = interrupt.recv() => Ok(()),
            _ = terminate.recv() => Ok(()),
        }
    });
    // A look-up of the broker's name may be stuck, and is not worth waiting for.
    runtime.shutdown_background();
    ending
}
