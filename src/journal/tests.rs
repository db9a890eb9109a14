//! Opening, writing and pruning.

use jiff::{SignedDuration, Timestamp};
use serde_json::json;
use understudy_shop::account::{Account, Period};
use understudy_visit::Opening;
use understudy_wire::{OrderId, OrderState, OrderStatus};

use super::*;

/// A whole visit with one order.
fn visit(journal: &mut Journal, seed: u64, day: i64, is_order_open: bool) -> VisitId {
    let (opening, time) = (Opening::new(seed, seed), Timestamp::UNIX_EPOCH + SignedDuration::from_hours(24 * day));
    let id = opening.visit.clone();
    let entry = JournalEntry {
        at: Duration::ZERO,
        input: Input::Reset,
        request: None,
        deeds: Vec::new(),
        decisions: Vec::new(),
    };
    let order = Record {
        kind: Kind::Order,
        id: id.0.clone(),
        visit: Some(id.clone()),
        is_open: is_order_open,
        body: json!(seed),
    };
    let writes = [
        Write::Begin { opening, stage: seed.to_string().into(), time },
        Write::Input(id.clone(), entry),
        Write::Record(order),
        Write::End(id.clone()),
    ];
    journal.write(&writes, time).unwrap();
    id
}

fn bodies(journal: &Journal, kind: &str) -> Vec<String> {
    let mut select = journal.connection.prepare("SELECT body FROM records WHERE kind = ? ORDER BY number").unwrap();
    select.query_map([kind], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

fn count(journal: &Journal, table: &str) -> u32 {
    journal.connection.query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0)).unwrap()
}

#[test]
fn old_days_go_but_an_open_order_stays_with_its_visit_and_a_leaping_clock_costs_one_day() {
    let folder = tempfile::tempdir().unwrap();
    let mut journal = Journal::open(folder.path(), 2).unwrap();
    let ids = [(1, 1, true), (2, 1, false), (3, 2, false), (4, 9000, false)]
        .map(|(seed, day, is_open)| visit(&mut journal, seed, day, is_open));
    let kept: Vec<_> = journal.visits().unwrap().into_iter().map(|visit| visit.opening.visit).collect();
    assert_eq!(kept, [0, 2, 3].map(|index| ids[index].clone()));
    assert_eq!(bodies(&journal, "order"), ["1", "3", "4"]);
    assert_eq!([count(&journal, "inputs"), count(&journal, "stages")], [3, 3]);
}

#[test]
fn an_open_command_keeps_its_visit_until_it_closes() {
    let folder = tempfile::tempdir().unwrap();
    let mut journal = Journal::open(folder.path(), 1).unwrap();
    let first = visit(&mut journal, 1, 1, false);
    let command = |id: &str, visit, is_open| {
        Write::Record(Record { kind: Kind::Command, id: id.to_owned(), visit, is_open, body: json!(id) })
    };
    let open = [command("keyed", Some(first.clone()), true), command("unkeyed", None, true)];
    journal.write(&open, Timestamp::UNIX_EPOCH).unwrap();
    visit(&mut journal, 2, 2, false);
    visit(&mut journal, 3, 3, false);
    let visits = journal.visits().unwrap();
    assert_eq!(visits.len(), 2);
    assert_eq!(visits[0].opening.visit, first);

    journal.write(&[command("keyed", Some(first), false)], Timestamp::UNIX_EPOCH).unwrap();
    visit(&mut journal, 4, 4, false);
    assert_eq!(count(&journal, "visits"), 1);
    assert_eq!(bodies(&journal, "command"), ["\"unkeyed\""]);
}

#[test]
fn a_write_that_fails_leaves_nothing_behind() {
    let mut journal = Journal::in_memory().unwrap();
    visit(&mut journal, 1, 1, true);
    let order = Record { kind: Kind::Order, id: "new".to_owned(), visit: None, is_open: true, body: json!(2) };
    let again = Write::Begin { opening: Opening::new(1, 1), stage: "1".into(), time: Timestamp::UNIX_EPOCH };
    assert!(journal.write(&[Write::Record(order), again], Timestamp::UNIX_EPOCH).is_err());
    assert_eq!(count(&journal, "records"), 1);
}

#[test]
fn what_is_not_this_kiosks_journal_is_refused_and_left_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let complaint = || format!("{:#}", Journal::open(folder.path(), 1).err().unwrap());
    let running = Journal::open(folder.path(), 1).unwrap();
    assert!(complaint().contains("another kiosk is running"));
    assert!(Journal::open_to_read(folder.path()).unwrap().visits().unwrap().is_empty());
    running.connection.pragma_update(None, "user_version", FORMAT + 1).unwrap();
    drop(running);
    assert!(complaint().contains("use a newer Understudy"));
}

/// A visit with one order for a named guest with an allergy, which has come as far as `states` say.
fn sale(journal: &mut Journal, seed: u64, day: i64, states: &[OrderState]) -> VisitId {
    let (id, time) = (visit(journal, seed, day, false), Timestamp::UNIX_EPOCH + SignedDuration::from_hours(24 * day));
    let order = json!({"id": format!("order-{seed}"), "visit": id, "name": "Ingrid", "allergies": ["celery"], "currency": "EUR",
                       "lines": [{"id": "v-1", "item": "stew", "price": 1250, "notes": ["piping hot"], "diner": "aunt"}]});
    let mut account = Account::default();
    account.place(time, serde_json::from_value(order).unwrap());
    states.iter().for_each(|&state| account.report(time, OrderStatus { id: OrderId(format!("order-{seed}")), state }));
    let mut writes: Vec<Write> =
        account.take_changes().into_iter().map(|(tab, from)| Write::Entries(tab, from)).collect();
    writes.extend(account.close_settled(&[]).iter().map(|tab| Write::CloseTab(tab.visit().clone())));
    journal.write(&writes, time).unwrap();
    id
}

#[test]
fn words_expire_and_money_stays_but_what_is_still_to_be_made_keeps_its_allergy() {
    let folder = tempfile::tempdir().unwrap();
    let mut journal = Journal::open(folder.path(), 1).unwrap();
    let settled = sale(&mut journal, 1, 1, &[OrderState::Collected, OrderState::Paid]);
    let unpaid = sale(&mut journal, 2, 1, &[OrderState::Collected]);
    let unmade = sale(&mut journal, 3, 1, &[]);
    visit(&mut journal, 4, 2, false);
    let kept = |visit| {
        let tab = journal.tab(visit).unwrap().unwrap();
        let text = json!(tab.entries()).to_string();
        (tab.total().0, ["Ingrid", "celery", "piping", "aunt"].iter().filter(|word| text.contains(*word)).count())
    };
    assert_eq!([&settled, &unpaid, &unmade].map(kept), [(1250, 0), (1250, 0), (1250, 4)]);
    assert_eq!(bodies(&journal, "tab").concat().matches("Ingrid").count(), 1);
    assert_eq!(journal.open_tabs().unwrap().len(), 2);
}

/// Forty sales, of which the last is open, as a kill leaves them: in the file, or still in its log.
fn killed(is_in_log: bool) -> (tempfile::TempDir, VisitId) {
    let (running, folder) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let mut journal = Journal::open(running.path(), 30).unwrap();
    (0..39).for_each(|seed| _ = sale(&mut journal, seed, 1, &[OrderState::Collected, OrderState::Paid]));
    let open = sale(&mut journal, 39, 1, &[]);
    if !is_in_log {
        journal.connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
    }
    for name in [FILE, "journal.sqlite-wal"] {
        std::fs::copy(running.path().join(name), folder.path().join(name)).unwrap();
    }
    (folder, open)
}

fn sales_in(journal: &Journal) -> usize {
    let day = jiff::civil::date(1970, 1, 2);
    let tabs = journal.tabs_of(&Period { first: day, last: day, zone: jiff::tz::TimeZone::UTC }).unwrap();
    tabs.iter().filter(|tab| tab.total().0 == 1250).count()
}

#[test]
fn whichever_page_is_damaged_the_open_order_is_whole_and_the_damaged_file_is_kept() {
    let (sound, open) = killed(false);
    let bytes = std::fs::read(sound.path().join(FILE)).unwrap();
    let mut fewest = usize::MAX;
    for page in 0..bytes.len() / 4096 {
        let (folder, mut damaged) = (tempfile::tempdir().unwrap(), bytes.clone());
        damaged[page * 4096..][..4096].fill(0xa5);
        std::fs::write(folder.path().join(FILE), &damaged).unwrap();
        let read_beside = sales_in(&Journal::open_to_read(folder.path()).unwrap());
        let journal = Journal::open(folder.path(), 30).unwrap();
        let tabs = journal.open_tabs().unwrap();
        let order =
            &tabs.iter().find(|tab| *tab.visit() == open).unwrap_or_else(|| panic!("page {page}")).orders()[0].order;
        assert_eq!((&order.allergies[0][..], sales_in(&journal)), ("celery", read_beside), "page {page}");
        let trouble = journal.take_troubles().concat();
        let aside =
            trouble.split(" kept in ").nth(1).unwrap_or_else(|| panic!("page {page}")).split(". Check").next().unwrap();
        assert!(
            trouble.contains(FILE) && std::fs::read(Path::new(aside).join(FILE)).unwrap() == damaged,
            "page {page}"
        );
        assert!(sales_in(&journal) == 40 || trouble.contains("orders and payments"), "page {page}: {trouble}");
        fewest = fewest.min(sales_in(&journal));
    }
    assert!(fewest >= 35, "one page cost {} sales", 40 - fewest);
}

#[test]
fn a_log_beside_an_emptied_or_missing_file_gives_back_all_that_it_holds() {
    for lose in [|path: &Path| std::fs::write(path, ""), |path: &Path| std::fs::remove_file(path)] {
        let (folder, open) = killed(true);
        lose(&folder.path().join(FILE)).unwrap();
        let journal = Journal::open(folder.path(), 30).unwrap();
        assert_eq!((sales_in(&journal), journal.open_tabs().unwrap()[0].visit()), (40, &open));
        assert!(journal.take_troubles().concat().contains("has been rebuilt"));
    }
}

#[test]
fn a_row_that_cannot_be_read_costs_only_itself_and_is_named() {
    let (folder, open) = killed(false);
    let spoil = "UPDATE account SET body = '{', words = NULL WHERE ordered IN ('order-3', 'order-39')";
    Connection::open(folder.path().join(FILE)).unwrap().execute(spoil, []).unwrap();
    let journal = Journal::open(folder.path(), 30).unwrap();
    assert_eq!((sales_in(&journal), journal.open_tabs().unwrap()[0].visit()), (39, &open));
    let troubles = journal.take_troubles();
    assert!(troubles.len() == 1 && troubles[0].contains(FILE) && troubles[0].contains("1970-01-02"), "{troubles:?}");
}

#[test]
fn a_journal_that_is_deleted_under_the_kiosk_is_written_again_before_anything_more_is_confirmed() {
    let home = tempfile::tempdir().unwrap();
    let folder = home.path().join("state");
    let mut journal = Journal::open(&folder, 30).unwrap();
    sale(&mut journal, 1, 1, &[]);
    std::fs::remove_dir_all(&folder).unwrap();
    sale(&mut journal, 2, 1, &[]);
    assert_eq!(sales_in(&Journal::open_to_read(&folder).unwrap()), 2);
    assert!(journal.take_troubles().concat().contains("was deleted") && Journal::open(&folder, 30).is_err());
}
