//! What a vehicle says that it supports. An empty list says nothing, since many vehicles never fill theirs in.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use understudy_wire::Args;

/// Each alias is a field's name in 2.x.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Factsheet {
    protocol_features: Features,
    protocol_limits: Limits,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Features {
    optional_parameters: Vec<OptionalField>,
    #[serde(rename = "mobileRobotActions", alias = "agvActions")]
    actions: Vec<Action>,
}

#[derive(Deserialize)]
struct OptionalField {
    /// Its path, such as `order.nodes.nodePosition.theta`.
    parameter: String,
    support: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Action {
    action_type: String,
    action_scopes: Vec<String>,
    action_parameters: Vec<Parameter>,
    blocking_types: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Parameter {
    key: String,
    is_optional: Option<bool>,
}

/// Zero is no limit.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Limits {
    #[serde(rename = "maximumStringLengths", alias = "maxStringLens")]
    ids: IdLimits,
    #[serde(rename = "maximumArrayLengths", alias = "maxArrayLens")]
    lists: ListLimits,
    timing: Timing,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct IdLimits {
    #[serde(alias = "idLen")]
    maximum_id_length: usize,
    id_numerical_only: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ListLimits {
    #[serde(rename = "order.nodes")]
    nodes: usize,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Timing {
    #[serde(alias = "minOrderInterval")]
    minimum_order_interval: f64,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Support {
    No,
    Unknown,
    Yes,
    Required,
}

impl Factsheet {
    /// Whether the vehicle takes an optional field. It takes one whose parts it lists.
    pub fn support(&self, path: &str) -> Support {
        let (listed, parts) = (&self.protocol_features.optional_parameters, format!("{path}.").to_lowercase());
        match listed.iter().find(|it| it.parameter.eq_ignore_ascii_case(path)) {
            Some(field) if field.support == "REQUIRED" => Support::Required,
            Some(_) => Support::Yes,
            None if listed.is_empty() => Support::Unknown,
            None if listed.iter().any(|it| it.parameter.to_lowercase().starts_with(&parts)) => Support::Yes,
            None => Support::No,
        }
    }

    /// An action for a node, with those of the `args` that the vehicle takes.
    pub fn action(&self, action_type: &str, id: &str, args: &Args) -> Result<Value, String> {
        let all = &self.protocol_features.actions;
        let is_for_nodes = |it: &&Action| it.action_scopes.is_empty() || it.action_scopes.iter().any(|it| it == "NODE");
        let declared = all.iter().filter(is_for_nodes).find(|it| it.action_type == action_type);
        if declared.is_none() && !all.is_empty() {
            let known: Vec<&str> = all.iter().filter(is_for_nodes).map(|it| it.action_type.as_str()).collect();
            return Err(format!("the vehicle's factsheet has no action {action_type:?} for a node, only {known:?}"));
        }
        let parameters = || declared.iter().flat_map(|it| &it.action_parameters);
        if let Some(Parameter { key, .. }) =
            parameters().find(|it| it.is_optional == Some(false) && !args.contains_key(&it.key))
        {
            return Err(format!("the vehicle's {action_type:?} needs {key:?}; add it to `args` in the robot profile"));
        }
        let taken = args.iter().filter(|(key, _)| declared.is_none() || parameters().any(|it| it.key == **key));
        let taken: Vec<Value> = taken.map(|(key, value)| json!({"key": key, "value": value})).collect();
        let is_allowed = |it: &&str| declared.is_some_and(|action| action.blocking_types.iter().any(|own| own == it));
        let blocking = ["HARD", "SOFT", "SINGLE", "NONE"].into_iter().find(is_allowed).unwrap_or("HARD");
        let mut action = json!({"actionType": action_type, "actionId": id, "blockingType": blocking});
        if !taken.is_empty() {
            action["actionParameters"] = taken.into();
        }
        Ok(action)
    }

    /// Why the vehicle could not take an order.
    pub fn objection(&self, order: &Value) -> Option<String> {
        let Limits { ids, lists, .. } = &self.protocol_limits;
        let (id, nodes) = (order["orderId"].as_str()?, order["nodes"].as_array()?.len());
        let is_lacking = |field: &&OptionalField| {
            let path = field.parameter.strip_prefix("order.").filter(|_| field.support == "REQUIRED");
            path.is_some_and(|path| !has(order, path))
        };
        if let Some(field) = self.protocol_features.optional_parameters.iter().find(is_lacking) {
            Some(format!("the vehicle's factsheet requires {}, which this order lacks", field.parameter))
        } else if (1..nodes).contains(&lists.nodes) {
            Some(format!("the way has {nodes} nodes, and the vehicle's factsheet allows {}", lists.nodes))
        } else if (1..id.len()).contains(&ids.maximum_id_length) || ids.id_numerical_only {
            Some(format!("the vehicle's factsheet allows no id like {id:?}"))
        } else {
            None
        }
    }

    /// The least time from one order to the next.
    pub fn order_interval(&self) -> Duration {
        Duration::from_secs_f64(self.protocol_limits.timing.minimum_order_interval.clamp(0.0, 60.0))
    }
}

/// Whether a path of fields is there, in every element of each list on the way.
fn has(value: &Value, path: &str) -> bool {
    let (name, rest) = path.split_once('.').unwrap_or((path, ""));
    match value {
        _ if path.is_empty() => true,
        Value::Array(list) => list.iter().all(|it| has(it, path)),
        Value::Object(fields) => fields.iter().any(|(key, it)| key.eq_ignore_ascii_case(name) && has(it, rest)),
        _ => false,
    }
}
