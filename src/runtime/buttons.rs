//! Call buttons of any make, each on a topic of its own.

use std::str::FromStr;

use serde::Deserialize;
use serde_json::Value;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct CallButton {
    pub place: String,
    pub topic: String,
}

impl FromStr for CallButton {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let halves = text.split_once('=').map(|(place, topic)| (place.trim(), topic.trim()));
        match halves.filter(|(place, topic)| !place.is_empty() && !topic.is_empty()) {
            None => Err(format!("{text:?} is no button; give PLACE=TOPIC, such as \"table 1=zigbee2mqtt/bell-1\"")),
            Some((_, topic)) if topic.contains(['+', '#', '\0']) || topic.starts_with("understudy/") => {
                Err(format!("{topic:?} is not one button's topic; give it in full, and outside understudy/"))
            }
            Some((place, topic)) => Ok(Self { place: place.to_owned(), topic: topic.to_owned() }),
        }
    }
}

impl TryFrom<String> for CallButton {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

/// A button that sends JSON also reports such things as its battery, and names an action or event only when pressed.
pub fn is_press(payload: &[u8]) -> bool {
    serde_json::from_slice(payload).ok().filter(Value::is_object).is_none_or(|report| names_an_event(&report))
}

fn names_an_event(report: &Value) -> bool {
    report.as_object().into_iter().flatten().any(|(key, value)| {
        let is_event = ["action", "event", "event_type", "click"].iter().any(|it| it.eq_ignore_ascii_case(key));
        is_event && value.as_str().is_some_and(|name| !name.is_empty()) || names_an_event(value)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_press_is_told_from_a_report() {
        for press in ["ON", "1", r#"{"action":"single","battery":90}"#, r#"{"Button1":{"Action":"SINGLE"}}"#] {
            assert!(is_press(press.as_bytes()), "{press}");
        }
        for report in [r#"{"battery":90}"#, r#"{"action":""}"#, r#"{"action":null}"#, r#"{"event":"","event_cnt":4}"#] {
            assert!(!is_press(report.as_bytes()), "{report}");
        }
    }

    #[test]
    fn a_button_needs_a_place_and_one_topic() {
        assert_eq!("bay = a/b=c".parse(), Ok(CallButton { place: "bay".into(), topic: "a/b=c".into() }));
        assert!(["bay", "=a", "bay=a/#", "bay=understudy/x/input"].iter().all(|it| it.parse::<CallButton>().is_err()));
    }
}
