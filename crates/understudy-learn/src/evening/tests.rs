//! Seeded evenings, which are the rounds' property tests, and proof that their audit can fail.

use std::sync::Arc;

use understudy_visit::options::Ranker;
use understudy_visit::rounds::choice::{Choice, Outlook};
use understudy_visit::{Corpus, Repertoire, Settings};
use understudy_wire::{Currency, Need};

use super::*;

fn setting(chooser: Chooser) -> Setting {
    let repertoire = Repertoire::new(Corpus::bundled("restaurant").unwrap().parse().unwrap(), "here", Currency::USD);
    let ranker = Ranker::new(&repertoire, |_| Ok::<_, ()>(Vec::new())).unwrap();
    let floor = Floor::new(
        Arc::new(repertoire),
        Arc::new(ranker),
        Settings { live: true, is_unwatched: true, ..Settings::default() },
        0,
        0,
    );
    Setting { floor, places: Vec::new(), mishaps: 0.15, chooser }
}

#[test]
fn through_kills_failed_drives_and_moves_every_party_gets_its_own_dishes_and_bill() {
    let setting = setting(CHOOSERS[0].1);
    let evenings: Vec<Evening> = (0..6).map(|seed| setting.play(seed, &mut |_| Vec::new())).collect();
    assert_eq!(evenings.iter().flat_map(|it| &it.faults).collect::<Vec<_>>(), [""; 0]);
    let counts = |it: &Evening| [it.kills, it.failed_drives, it.moves, it.shared_trays];
    assert!((0..4).all(|kind| evenings.iter().any(|evening| counts(evening)[kind] > 0)));
}

#[test]
fn the_audit_catches_an_overloaded_tray_and_a_table_that_starves() {
    let greedy: Chooser = |outlook: &Outlook| {
        let load: Vec<usize> = outlook.wants.iter().filter(|it| it.need == Need::Food).map(|it| it.table).collect();
        let stops = outlook.stops().into_iter().filter(|&it| it != understudy_visit::rounds::Stop::Table(1));
        Some(Choice {
            stop: stops.max().filter(|&it| it != understudy_visit::rounds::Stop::Kitchen || load.len() > 3)?,
            load,
        })
    };
    let faults = Setting { mishaps: 0.0, ..setting(greedy) }.play(1, &mut |_| Vec::new()).faults.join("\n");
    assert!(faults.contains("too much for a tray") && faults.contains("still there at closing time"), "{faults}");
}
