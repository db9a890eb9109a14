//! Generates the pages' TypeScript types from the Rust types, and fails when a committed file is stale.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};
use understudy_learn::suggest::Insights;
use understudy_script::Script;

use crate::studio::views;
use crate::{console, studio, web};

const HEADER: &str = "// Generated from the Rust types by `make schemas`. Do not edit.\n";

/// The declarations of some types and of all that they contain, by name.
#[derive(Default)]
struct Declarations(BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Built-in types and containers have no declaration.
        if T::output_path().is_none() {
            return;
        }
        let config = Config::new().with_large_int("number");
        let text = format!("\n{}export {}", T::docs().unwrap_or_default(), T::decl(&config));
        let text: String = text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
        match self.0.insert(T::ident(&config), text.clone()) {
            Some(other) => assert_eq!(other, text, "two types have one name"),
            None => T::visit_dependencies(self),
        }
    }
}

impl Declarations {
    fn with<T: TS + 'static>(mut self) -> Self {
        self.visit::<T>();
        self
    }

    fn check(self, path: &str, ending: &str) {
        let text = [HEADER, &self.0.into_values().collect::<String>(), ending].concat();
        if std::env::var_os("UNDERSTUDY_WRITE_TYPES").is_some() {
            std::fs::write(path, &text).unwrap();
        }
        assert!(std::fs::read_to_string(path).unwrap() == text, "{path} is stale; run `make schemas`");
    }
}

#[test]
fn the_files_are_current() {
    let send = "\nexport type Send = (gesture: Gesture) => void;\n";
    Declarations::default().with::<web::Update>().with::<web::Gesture>().check("src/web/page/types.d.ts", send);
    Declarations::default()
        .with::<console::Update>()
        .with::<console::FromPage>()
        .with::<console::ShopSales>()
        .check("src/console/page/types.d.ts", "");
    Declarations::default().with::<console::PickupNumbers>().check("src/console/pickup/types.d.ts", "");
    Declarations::default()
        .with::<studio::Request>()
        .with::<studio::Refusal>()
        .with::<views::Saved>()
        .with::<understudy_learn::trial::Trial>()
        .with::<understudy_learn::unmet::Unmet>()
        .with::<Script>()
        .with::<Insights>()
        .with::<views::Overview>()
        .with::<views::Referents>()
        .with::<views::UtteranceSet>()
        .with::<views::Visit>()
        .check("src/studio/page/generated.d.ts", "");
}
