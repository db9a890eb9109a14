//! Where to go next. Each first stop is tried in thought, with the rest of the round after it, and the one with the
//! least waiting wins. A wait costs by its urgency, and ever more as it goes on, so that no table starves.

use understudy_wire::Need;

use super::{Layout, Stop};

/// Seconds in the kitchen.
const LOADING: f32 = 10.0;
/// A guest's wait for the robot also costs its fourth power in units of so many seconds, which soon outweighs all else.
const NEGLECT: f32 = 25.0;

#[derive(Clone, Copy, Debug)]
pub struct Want {
    pub table: usize,
    pub need: Need,
    /// In seconds.
    pub waited: f32,
    pub dishes: u32,
}

impl Want {
    /// What a second of its waiting costs at first, and after how many seconds one costs three times that.
    fn urgency_and_patience(self) -> (f32, f32) {
        match self.need {
            Need::Food | Need::Delivery => (5.0, 300.0),
            Need::Greeting | Need::Call | Need::News => (1.0, 30.0),
            Need::Order => (0.3, 30.0),
            Need::Check => (0.02, 600.0),
        }
    }

    /// How many seconds it keeps the robot at the table, about.
    fn stay(self) -> f32 {
        match self.need {
            Need::Greeting | Need::Order => 35.0,
            Need::Call => 25.0,
            Need::Check => 15.0,
            Need::Food | Need::Delivery | Need::News => 12.0,
        }
    }

    fn cost(self) -> f32 {
        let (urgency, patience) = self.urgency_and_patience();
        let neglect = if matches!(self.need, Need::Greeting | Need::Call) { self.waited / NEGLECT } else { 0.0 };
        urgency * self.waited * (1.0 + self.waited / patience) + neglect.powi(4)
    }

    fn cost_of_next_second(self) -> f32 {
        Self { waited: self.waited + 1.0, ..self }.cost() - self.cost()
    }

    pub fn stop(self) -> Stop {
        if self.need == Need::Food { Stop::Kitchen } else { Stop::Table(self.table) }
    }
}

#[derive(Clone)]
pub struct Outlook<'a> {
    pub layout: &'a Layout,
    pub from: Stop,
    /// The longest waiting first.
    pub wants: Vec<Want>,
}

pub struct Choice {
    pub stop: Stop,
    /// For the kitchen: the tables whose dishes to take.
    pub load: Vec<usize>,
}

pub type Chooser = fn(&Outlook) -> Option<Choice>;

pub fn least_waiting(outlook: &Outlook) -> Option<Choice> {
    let rounds = outlook.stops().into_iter().map(|first| (first, outlook.clone().cost_of_round(first)));
    let (stop, _) = rounds.min_by(|(_, one), (_, other)| one.total_cmp(other))?;
    Some(Choice { stop, load: outlook.load() })
}

impl Outlook<'_> {
    /// Those that are wanted. The kitchen waits until the tray is empty.
    pub fn stops(&self) -> Vec<Stop> {
        let is_loaded = self.wants.iter().any(|want| want.need == Need::Delivery);
        let mut stops: Vec<Stop> = self.wants.iter().map(|want| want.stop()).collect();
        stops.retain(|&stop| !(is_loaded && stop == Stop::Kitchen));
        stops.sort_unstable();
        stops.dedup();
        stops
    }

    /// The table whose dishes have stood longest, and any others that the tray has room for.
    pub fn load(&self) -> Vec<usize> {
        let (mut tables, mut dishes) = (Vec::new(), 0);
        for want in self.wants.iter().filter(|want| want.need == Need::Food) {
            if tables.is_empty() || dishes + want.dishes <= self.layout.tray {
                dishes += want.dishes;
                tables.push(want.table);
            }
        }
        tables
    }

    fn cost_of_round(mut self, first: Stop) -> f32 {
        let mut cost = self.go(first);
        while let Some(stop) = self.stops().into_iter().max_by(|&a, &b| self.relief(a).total_cmp(&self.relief(b))) {
            cost += self.go(stop);
        }
        cost
    }

    /// How much waiting a stop would end, for each second that it takes.
    fn relief(&self, stop: Stop) -> f32 {
        let (mut ended, mut seconds, mut at) = (0.0, self.layout.seconds(self.from, stop), stop);
        let load = if stop == Stop::Kitchen { self.load() } else { Vec::new() };
        for want in
            self.wants.iter().filter(|it| it.stop() == stop && (it.need != Need::Food || load.contains(&it.table)))
        {
            ended += want.cost_of_next_second();
            seconds += want.stay() + self.layout.seconds(at, Stop::Table(want.table));
            at = Stop::Table(want.table);
        }
        ended / (seconds + if stop == Stop::Kitchen { LOADING } else { 0.0 })
    }

    /// Makes a stop, and gives the cost of the waits that end there.
    fn go(&mut self, stop: Stop) -> f32 {
        self.pass(self.layout.seconds(self.from, stop));
        self.from = stop;
        if stop == Stop::Kitchen {
            let load = self.load();
            let loaded = self.wants.iter_mut().filter(|it| it.need == Need::Food && load.contains(&it.table));
            loaded.for_each(|want| want.need = Need::Delivery);
            self.pass(LOADING);
            return 0.0;
        }
        let met: Vec<Want> = self.wants.extract_if(.., |want| want.stop() == stop).collect();
        self.pass(met.iter().map(|want| want.stay()).fold(0.0, f32::max));
        met.iter().map(|want| want.cost()).sum()
    }

    fn pass(&mut self, seconds: f32) {
        self.wants.iter_mut().for_each(|want| want.waited += seconds);
    }
}

#[cfg(test)]
mod tests {
    use Need::{Call, Check, Delivery, Food};

    use super::*;

    /// Tables 0 to 2 go away from the kitchen, and 3 to 5 come back. Each want is of three dishes.
    fn choose(from: Stop, wants: &[(usize, Need, u16)]) -> (Stop, Vec<usize>) {
        let layout = Layout::in_rows(&["a", "b", "c", "d", "e", "f"].map(String::from), "drive");
        let wants = wants.iter().map(|&(table, need, waited)| Want { table, need, waited: waited.into(), dishes: 3 });
        let Choice { stop, load } = least_waiting(&Outlook { layout: &layout, from, wants: wants.collect() }).unwrap();
        (stop, load)
    }

    #[test]
    fn hot_food_goes_before_a_call_and_a_call_before_a_check() {
        assert_eq!(choose(Stop::Table(1), &[(0, Call, 5), (2, Delivery, 5)]).0, Stop::Table(2));
        assert_eq!(choose(Stop::Table(1), &[(0, Check, 90), (3, Call, 0)]).0, Stop::Table(3));
    }

    #[test]
    fn the_nearer_table_goes_first_until_the_other_has_waited_too_long() {
        assert_eq!(choose(Stop::Kitchen, &[(2, Call, 15), (0, Call, 10)]).0, Stop::Table(0));
        assert_eq!(choose(Stop::Kitchen, &[(2, Call, 180), (0, Delivery, 10)]).0, Stop::Table(2));
    }

    #[test]
    fn the_tray_takes_the_oldest_dishes_that_fit_and_is_emptied_before_it_takes_more() {
        assert_eq!(choose(Stop::Table(0), &[(4, Food, 30), (1, Food, 20), (2, Food, 10)]), (Stop::Kitchen, vec![4, 1]));
        assert_eq!(choose(Stop::Table(0), &[(4, Food, 300), (2, Delivery, 10)]).0, Stop::Table(2));
    }
}
