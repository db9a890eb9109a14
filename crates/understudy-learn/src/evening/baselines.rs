//! Plainer ways to choose the next stop, to measure the robot's own against. All else about the robot is the same.

use understudy_visit::rounds::Stop;
use understudy_visit::rounds::choice::{Choice, Chooser, Outlook, least_waiting};

/// The robot's own comes first.
pub const CHOOSERS: [(&str, Chooser); 5] = [
    ("least waiting", least_waiting),
    ("a fixed round", fixed_round),
    ("first come, first served", first_come),
    ("the same, with a shared tray", first_come_sharing),
    ("a round with short cuts", round_with_short_cuts),
];

/// While anything is wanted, it goes to each table in turn, and then fills the tray if dishes are ready.
fn fixed_round(outlook: &Outlook) -> Option<Choice> {
    let stops = outlook.stops();
    let next = if let Stop::Table(table) = outlook.from { table + 1 } else { 0 };
    let stop = match *stops.first()? {
        _ if next < outlook.layout.tables.len() => Stop::Table(next),
        Stop::Kitchen => Stop::Kitchen,
        Stop::Table(_) => Stop::Table(0),
    };
    Some(Choice { stop, load: outlook.load() })
}

/// The same order, but it drives straight to the next stop at which it is wanted.
fn round_with_short_cuts(outlook: &Outlook) -> Option<Choice> {
    let stops = outlook.stops();
    let stop = stops.iter().find(|&&stop| stop > outlook.from).or(stops.first())?;
    Some(Choice { stop: *stop, load: outlook.load() })
}

/// Whatever has waited longest, and nothing beside it.
fn first_come(outlook: &Outlook) -> Option<Choice> {
    let mut choice = first_come_sharing(outlook)?;
    choice.load.truncate(1);
    Some(choice)
}

fn first_come_sharing(outlook: &Outlook) -> Option<Choice> {
    let stops = outlook.stops();
    let stop = outlook.wants.iter().map(|want| want.stop()).find(|stop| stops.contains(stop))?;
    Some(Choice { stop, load: outlook.load() })
}
