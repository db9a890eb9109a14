//! The message by which Home Assistant finds a kiosk.

use serde_json::{Value, json};

use super::Site;
use crate::mqtt::Channel;

/// The topic and the retained payload. There is no button to release a stop, which takes someone who can see the robot.
pub fn discovery(site: &Site) -> (String, Value) {
    let (name, topic) = (format!("understudy-{}", site.id), |channel| site.id.topic(channel).to_string());
    let count = |field| format!("{{{{ value_json.{field} | length }}}}");
    let switch = |condition| format!("{{{{ 'ON' if {condition} else 'OFF' }}}}");
    let mut components = json!({
        "visit": {"p": "binary_sensor", "name": "Guest present", "device_class": "occupancy",
                  "value_template": switch("value_json.view.started and not value_json.view.ended")},
        "held": {"p": "binary_sensor", "name": "Robot stopped", "value_template": switch("value_json.view.held")},
        "fault": {"p": "binary_sensor", "name": "Part away", "device_class": "problem",
                  "value_template": switch("'away' in value_json.health.values()")},
        "orders": {"p": "sensor", "name": "Open orders", "state_class": "measurement", "value_template": count("open_orders")},
        "alerts": {"p": "sensor", "name": "Open alerts", "state_class": "measurement", "value_template": count("alerts")},
        "stop": {"p": "button", "name": "Stop the robot", "command_topic": topic(Channel::Control),
                 "payload_press": r#"{"command": "stop"}"#},
    });
    for (key, component) in components.as_object_mut().into_iter().flatten() {
        component["unique_id"] = json!(format!("{name}-{key}"));
    }
    let version = env!("CARGO_PKG_VERSION");
    let config = json!({
        "dev": {"ids": [name], "name": format!("{}, {}", site.title, site.place), "mdl": "Understudy", "sw": version},
        "o": {"name": "Understudy", "sw": version},
        "cmps": components,
        "state_topic": topic(Channel::State),
        "availability_topic": topic(Channel::Status),
        "availability_template": "{{ 'online' if value_json.online else 'offline' }}",
        "qos": 1,
    });
    (format!("homeassistant/device/{name}/config"), config)
}
