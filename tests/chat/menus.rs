//! Menu files as owners and tills save them.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use rust_xlsxwriter::Workbook;
use tempfile::TempDir;
use understudy_menu::{Line, Menu};
use understudy_problem::Source;
use understudy_wire::{Cost, Currency};

use crate::program::run;

const GRILL: &str = include_str!("../menus/grill.csv");

fn save_workbook(path: &Path, tabs: &[(&str, &str)]) {
    let mut workbook = Workbook::new();
    for (name, text) in tabs {
        let tab = workbook.add_worksheet().set_name(*name).unwrap();
        for (row, line) in (0..).zip(text.lines()) {
            for (column, cell) in (0..).zip(line.split(',')) {
                match cell.parse::<f64>() {
                    Ok(number) => tab.write(row, column, number).unwrap(),
                    Err(_) => tab.write(row, column, cell).unwrap(),
                };
            }
        }
    }
    workbook.save(path).unwrap();
}

#[test]
fn a_workbook_reads_as_its_csv_does_whatever_other_tabs_it_has() {
    let home = TempDir::new().unwrap();
    fs::write(home.path().join("menu.csv"), GRILL).unwrap();
    let titled = format!("Summer menu\n\n{GRILL}");
    save_workbook(&home.path().join("menu.xlsx"), &[("Rota", "day,who\nMonday,Kit"), ("Food", &titled)]);
    let shown = |file| run(&home, &format!("check --scenario counter --show-menu --menu {file}"));
    assert_eq!(shown("menu.xlsx").unwrap(), shown("menu.csv").unwrap());

    save_workbook(&home.path().join("bad.xlsx"), &[("Food", "name,price,tax\n\ntea,2,0.2")]);
    assert!(shown("bad.xlsx").unwrap_err().contains("bad.xlsx (Food):3: the tax \"0.2\" can be read in two ways"));
    save_workbook(&home.path().join("two.xlsx"), &[("Lunch", GRILL), ("Dinner", GRILL)]);
    assert!(shown("two.xlsx").unwrap_err().contains("call that tab Menu"));
    fs::write(home.path().join("cut.xlsx"), &fs::read(home.path().join("menu.xlsx")).unwrap()[..900]).unwrap();
    assert!(shown("cut.xlsx").unwrap_err().contains("cannot be read as an .xlsx workbook"));
}

#[test]
fn an_export_is_imported_and_overwrites_nothing() {
    let home = TempDir::new().unwrap();
    let items = "Clover ID,Name,Price,Default tax rates?,Modifier Groups\nA,Flapjack,2.4,Yes,\nB,Voucher,,No,";
    let taxes = "Tax Rate ID,Name,Tax Rate,Default?\nC,State,0.07,Yes";
    save_workbook(&home.path().join("till.xlsx"), &[("Items", items), ("Tax Rates", taxes)]);
    assert!(run(&home, "check --menu till.xlsx").unwrap_err().contains("import menu"));
    let report = run(&home, "import menu till.xlsx --into menu.csv").unwrap();
    assert!(report.contains("Left out:\n  Voucher") && report.contains("Allergens"), "{report}");
    assert!(run(&home, "check --show-menu --menu menu.csv").unwrap().contains("tax 7%, to take away 7%, added"));
    assert!(run(&home, "import menu till.xlsx --into menu.csv").unwrap_err().contains("is there already"));
}

/// The rows of a sheet, each cell under its heading.
fn table(text: &str) -> Vec<HashMap<String, String>> {
    let mut reader = csv::ReaderBuilder::new().flexible(true).from_reader(text.as_bytes());
    let headings = reader.headers().unwrap().clone();
    let row = |row: csv::StringRecord| {
        (0..)
            .zip(&headings)
            .map(|(at, it)| (it.to_owned(), row.get(at).unwrap_or_default().trim().to_owned()))
            .collect()
    };
    reader.records().map(Result::unwrap).map(row).collect()
}

#[test]
#[ignore = "needs real exports; `make test-tills` runs it"]
fn real_exports_cost_what_their_tills_would_charge() {
    let (home, folder) = (TempDir::new().unwrap(), fs::canonicalize(std::env::var("TILLS").unwrap()).unwrap());
    let import = |file: &str| {
        println!("{}", run(&home, &format!("import menu {} --into {file}.csv", folder.join(file).display())).unwrap());
        Menu::parse(&Source::new(file, fs::read_to_string(home.path().join(format!("{file}.csv"))).unwrap())).unwrap()
    };
    let cents = |cell: &str| (cell.parse::<f64>().unwrap() * 100.0).round() as i64;
    // With each option in turn, and with none.
    let totals = |menu: &Menu, name: &str, quantity| {
        let item = menu.item_named(name).unwrap();
        let options = menu.options_for(item).map(|option| vec![option.into()]);
        let lines = options.chain([Vec::new()]).map(|options| Line { quantity, options, ..Line::of(item) });
        lines
            .map(|line| Cost::of([(menu.item(item).tax.rate(false), menu.price(&line))], Currency::USD).total.0)
            .collect::<Vec<_>>()
    };

    let menu = import("clover-export.xlsx");
    let tabs = understudy_sheet::tabs("", &fs::read(folder.join("clover-export.xlsx")).unwrap()).unwrap();
    let tab = |name: &str| table(&tabs.iter().find(|tab| tab.name.ends_with(&format!("({name})"))).unwrap().text);
    let rate: f64 = tab("Tax Rates")
        .iter()
        .filter(|it| it["Default?"] == "Yes")
        .map(|it| it["Tax Rate"].parse::<f64>().unwrap())
        .sum();
    let (items, modifiers) = (tab("Items"), tab("Modifier Groups"));
    for rows in items.chunk_by(|_, next| next["Name"].is_empty()).filter(|rows| rows[0]["Hidden?"] == "No") {
        let groups = modifiers.chunk_by(|_, next| next["Modifier Group Name"].is_empty());
        let own =
            groups.filter(|group| rows.iter().any(|row| row["Modifier Groups"] == group[0]["Modifier Group Name"]));
        let added =
            own.flatten().filter(|it| !it["Modifier"].contains("Disabled")).map(|it| cents(&it["Price"])).chain([0]);
        let mut charged: Vec<i64> = added
            .map(|it| ((17 * (cents(&rows[0]["Price"]) + it)) as f64 * (1.0 + rate) + 1e-6).round() as i64)
            .collect();
        let mut ours = totals(&menu, &rows[0]["Name"], 17);
        [&mut charged, &mut ours].into_iter().for_each(|it| it.sort_unstable());
        assert_eq!(ours, charged, "{}", rows[0]["Name"]);
    }

    let menu = import("square-export.csv");
    for row in table(&fs::read_to_string(folder.join("square-export.csv")).unwrap()) {
        assert!(totals(&menu, &row["Item Name"], 1).contains(&cents(&row["Price"])), "{}", row["Item Name"]);
    }
}
