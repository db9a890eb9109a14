//! Prints each job once. One that may have been printed before a failure says so when it is printed again.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use understudy_wire::{DeviceKind, PrintJob, PrintStatus, RowStyle};

use super::{Memory, Peripheral, Roll};
use crate::mqtt::{Channel, DeviceId};

const MAY_BE_A_REPRINT: &str = "MAY BE A REPRINT";

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Progress {
    Begun,
    Printed,
}

pub struct Printer {
    pub roll: Roll,
    pub memory: Memory,
}

impl Printer {
    /// The inner error is the printer's own trouble.
    fn print(&mut self, kiosk: &DeviceId, PrintJob { id, mut rows, .. }: PrintJob) -> Result<Result<()>> {
        let key = format!("{kiosk} {id}");
        match self.memory.get(&key)? {
            Some(Progress::Printed) => return Ok(Ok(())),
            Some(Progress::Begun) => rows.insert(0, RowStyle::Warning.row(MAY_BE_A_REPRINT)),
            None => {}
        }
        let ready = match self.roll.get_ready() {
            Ok(ready) => ready,
            Err(trouble) => return Ok(Err(trouble)),
        };
        self.memory.put(&key, false, &Progress::Begun)?;
        let outcome = ready.print(&rows);
        if outcome.is_ok() {
            self.memory.put(&key, false, &Progress::Printed)?;
        }
        Ok(outcome)
    }
}

impl Peripheral for Printer {
    type Request = PrintJob;
    type Answer = PrintStatus;
    const KIND: DeviceKind = DeviceKind::Printer;
    const CHANNELS: [Channel; 2] = [Channel::Prints, Channel::PrintStatus];

    fn is_asked(job: &PrintJob, id: &DeviceId) -> bool {
        job.printer == *id
    }

    fn work(&mut self, mut jobs: Vec<(DeviceId, PrintJob)>) -> Result<Vec<(DeviceId, PrintStatus)>> {
        // Repeats pile up while a dead printer is waited for.
        let mut seen = std::collections::HashSet::new();
        jobs.retain(|(_, job)| seen.insert(job.id.clone()));
        let answer = |(kiosk, job): (DeviceId, PrintJob)| {
            let id = job.id.clone();
            let reason = self.print(&kiosk, job)?.err().map(|trouble| format!("{trouble:#}"));
            reason.iter().for_each(|reason| tracing::warn!("cannot print: {reason}"));
            Ok((kiosk, PrintStatus { id, printed: reason.is_none(), reason }))
        };
        jobs.into_iter().map(answer).collect()
    }
}
