//! Seeded rehearsals, which are the planner's property tests, and proof that the audit can fail.

use understudy_problem::Source;
use understudy_script::{Critic, Scenario};
use understudy_visit::{Corpus, Parsed};

use super::*;

const HARDWARE: &str = "name,group,price,for,pick\nhammer,tools,12,,\nsaw,tools,20,,\nbox of nails,,3,,\n\
                        oak,handle,1,hammer,required\nash,handle,,hammer,required\n";

fn faults(
    name: &str,
    menu: Option<&str>,
    visits: u64,
    change: impl FnOnce(&mut Scenario),
) -> Vec<(u64, Fault, String)> {
    let Parsed { mut scenario, menu: written_for, .. } = Corpus::bundled(name).unwrap().parse().unwrap();
    change(&mut scenario);
    let menu = menu.map_or_else(|| written_for.clone(), |text| Menu::parse(&Source::new("menu.csv", text)).unwrap());
    let repertoire = Arc::new(Repertoire::new(Parsed::plain(scenario, menu), "here", understudy_wire::Currency::USD));
    let ranker = Arc::new(Ranker::new(&repertoire, |_| Ok::<_, ()>(Vec::new())).unwrap());
    let company = Company { repertoire, ranker, written_for, mishaps: 0.15 };
    let of_seed =
        |seed| company.rehearse(seed, &mut |_| Vec::new()).faults.into_iter().map(move |it| (seed, it.0, it.1));
    (0..visits).flat_map(of_seed).collect()
}

#[test]
fn every_scenario_keeps_the_invariants() {
    for name in ["restaurant", "counter", "mars-escape"] {
        assert_eq!(faults(name, None, 60, |_| {}), [], "{name}");
    }
}

#[test]
fn any_menu_will_do_even_one_of_names_alone() {
    for name in ["restaurant", "counter"] {
        for menu in [HARDWARE, "name\nwidget\ngadget\n"] {
            assert_eq!(faults(name, Some(menu), 25, |_| {}), [], "{name}");
        }
    }
}

#[test]
fn the_audit_catches_a_broken_scenario() {
    let finds = |fault, change: &dyn Fn(&mut Scenario)| {
        faults("restaurant", Some(HARDWARE), 40, change).iter().any(|found| found.1 == fault)
    };
    let rules = |scenario: &mut Scenario, names: &[&str], change: fn(&mut understudy_script::Rule)| {
        scenario
            .kinds
            .iter_mut()
            .filter(|kind| names.contains(&kind.name.as_str()))
            .for_each(|it| change(&mut it.rule));
    };
    assert!(finds(Fault::TwoCommands, &|it| it
        .planning
        .critics
        .retain(|critic| critic.name != Critic::ResourceConflict)));
    assert!(finds(Fault::WrongBill, &|it| rules(it, &["give-bill", "request-payment"], |rule| rule.unless.clear())));
    assert!(finds(Fault::DeadEnd, &|it| rules(it, &["leave"], |rule| rule.effects.clear())));
    assert!(finds(Fault::Lost, &|it| rules(it, &["pick-up"], |rule| rule.stage = Some("served".into()))));
    assert!(finds(Fault::ForeignDish, &|scenario| {
        let promise = scenario.find(|kind| kind.name == "promise");
        let steps = scenario.performances.iter_mut().flat_map(|it| &mut it.steps).filter(|it| Some(it.act) == promise);
        steps.for_each(|step| step.text = understudy_script::Template::parse("Try the lasagne.").unwrap());
    }));
}
