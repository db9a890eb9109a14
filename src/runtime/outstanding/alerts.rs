//! What needs a person, until one acknowledges it or the trouble passes.

use serde::{Deserialize, Serialize};
use understudy_wire::RaisedAlert;

/// With no console to acknowledge them, the oldest make way.
const MOST_OPEN: usize = 50;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct OpenAlert {
    #[serde(flatten)]
    pub alert: RaisedAlert,
    #[serde(skip)]
    pub is_closed: bool,
}

#[derive(Clone)]
pub struct Alerts(pub(super) Vec<OpenAlert>);

impl Alerts {
    pub fn open(&self) -> impl Iterator<Item = &RaisedAlert> {
        self.0.iter().filter(|it| !it.is_closed).map(|it| &it.alert)
    }

    /// Gives the alert to publish. If an open one says the same, that one is given and no second is opened.
    pub fn raise(&mut self, alert: RaisedAlert) -> RaisedAlert {
        let gist = |it: &RaisedAlert| (it.kind.clone(), it.text.clone(), it.about.clone(), it.visit.clone());
        if let Some(open) = self.open().find(|open| gist(open) == gist(&alert)) {
            return open.clone();
        }
        self.0.push(OpenAlert { alert: alert.clone(), is_closed: false });
        self.0.iter_mut().rev().filter(|it| !it.is_closed).skip(MOST_OPEN).for_each(|it| it.is_closed = true);
        alert
    }

    pub fn acknowledge(&mut self, id: &str) -> Option<&RaisedAlert> {
        let open = self.0.iter_mut().find(|it| it.alert.id == id)?;
        open.is_closed = true;
        Some(&open.alert)
    }

    pub fn withdraw_if(&mut self, has_passed: impl Fn(&RaisedAlert) -> bool) {
        self.0.iter_mut().filter(|it| has_passed(&it.alert)).for_each(|it| it.is_closed = true);
    }

    /// The trouble with this order, command or part has passed.
    pub fn withdraw(&mut self, about: &str) {
        self.withdraw_if(|alert| alert.about.as_deref() == Some(about));
    }
}
