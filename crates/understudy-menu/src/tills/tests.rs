use understudy_wire::NamedLine;

use understudy_wire::Cost;

use super::*;
use crate::Line;

const CLOVER: [&str; 3] = [
    "Clover ID,Name,Price,Price Type,Hidden?,Default tax rates?,Modifier Groups,Categories,Tax Rates\n\
     A1,Porridge,4,Fixed,No,Yes,Fruit,Porridge,\n,,,,,,More Fruit (+$0.75),,\n,,,,,,Bowl,,\n\
     A2,=Water,1.5,Fixed,No,No,,Cold,Deposit\nA3,Old Tea,2,Fixed,Yes,Yes,,,\nA4,Voucher,,Variable,No,No,,,\n",
    "Modifier Group ID,Modifier Group Name,Modifier,Price,Required Quantity,Max Quantity\n\
     B1,Fruit,Plum,0,,2\n,,Fig (Disabled),0,,\nB2,More Fruit (+$0.75),Plum,0.75,,\nB3,Bowl,Small,0,1,1\n,,Big,1.25,,\n",
    "Tax Rate ID,Name,Tax Rate,Tax Amount,Default?\nC1,State,0.0625,,Yes\nC2,City,0.02,,Yes\nC3,Deposit,,0.05,No\n",
];

const SQUARE: &str = "Token,Item Name,Variation Name,Categories,Price,Archived,Modifier Set - Syrups\n\
    T1,Cocoa,Small,\"HOT (ABCDEFGHIJKLMNOPQRSTUVWX), NEW\",3.00,N,Y\nT2,Bun,Regular,,2.10,N,N\n\
    T3,Cocoa,Large,HOT,3.80,N,Y\nT4,Bun,Regular,,2.10,N,N\nT5,Catering,,,variable,N,N\nT6,Pie,,,4,Y,N\n";

fn read(tabs: &[&str]) -> (Imported, Menu) {
    let imported = import(&tabs.iter().map(|text| Source::new("export", *text)).collect::<Vec<_>>()).unwrap();
    let menu = Menu::parse(&Source::new("menu.csv", &imported.text)).unwrap();
    (imported, menu)
}

fn total(menu: &Menu, item: &str, options: &[&str]) -> i64 {
    let option = |name: &&str| understudy_wire::NamedOption {
        name: (*name).to_owned(),
        amount: Default::default(),
        count: None,
    };
    let named =
        NamedLine { item: item.to_owned(), options: options.iter().map(option).collect(), ..NamedLine::default() };
    let line = Line::on(&named, menu).unwrap();
    Cost::of([(menu.item(line.item).tax.rate(false), menu.price(&line))], Currency::USD).total.0
}

#[test]
fn clovers_modifiers_and_tax_are_charged_as_the_till_would() {
    let (imported, menu) = read(&CLOVER);
    // 4.00 + 1.25 + 0.75, and 8.25% of that.
    assert_eq!(total(&menu, "Porridge", &["Big", "Plum", "extra Plum"]), 650);
    assert_eq!(total(&menu, "Water", &[]), 150);
    assert_eq!(menu.open_choice(&menu.line(crate::ItemId(0))).unwrap().group, "Bowl");
    let names: Vec<_> = imported.left_out.iter().map(|it| it.split(':').next().unwrap()).collect();
    assert_eq!(names, ["Fig (Disabled)", "Deposit on =Water", "Old Tea", "Voucher"]);
}

#[test]
fn squares_variations_keep_their_prices_and_what_it_lacks_is_listed() {
    let (imported, menu) = read(&[SQUARE]);
    assert_eq!(
        [total(&menu, "Cocoa", &["Small"]), total(&menu, "Cocoa", &["Large"]), total(&menu, "Bun", &[])],
        [300, 380, 210]
    );
    assert_eq!((menu.items.len(), menu.items[0].group.as_str(), imported.left_out.len()), (2, "hot", 3));
    assert!(imported.to_add[0].starts_with("Tax") && imported.to_add[1].contains("\"Syrups\""), "{imported:?}");
    let resaved = format!(
        "Item library\n\n{}",
        SQUARE.replace(',', ";").replace("; NEW", ", NEW").replace("Item Name", "ITEM NAME")
    );
    assert_eq!(read(&[&resaved]).0.text, imported.text);
}

#[test]
fn any_other_sheet_is_refused_by_name() {
    let problems = import(&[Source::new("menu.csv", "name,price\ntea,2\n")]).unwrap_err();
    assert!(problems.0[0].message.contains("neither Clover's export nor Square's"));
}

#[test]
fn an_export_with_nothing_to_sell_says_why() {
    let export = Source::new("items.csv", "Item Name,Variation Name,Price\nTea,Regular,2.5E+00\n");
    assert!(import(&[export]).unwrap_err().0[0].message.ends_with("Tea: it has no fixed price (line 2)"));
}
