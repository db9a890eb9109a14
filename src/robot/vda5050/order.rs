//! Turns a command into an order: the nodes from where the vehicle stands to the place, and the action there.

use std::f64::consts::{PI, TAU};

use serde_json::{Value, json};
use understudy_wire::SentCommand;

use super::factsheet::{Factsheet, Support};
use super::state::{Position, State};
use crate::robot::RobotProfile;
use crate::robot::profile::{Vehicle, Version};

/// Within this many metres of a place, an order may start from it, if the vehicle can be told so.
const NEAR: f64 = 0.25;
/// What any vehicle can be expected to allow by itself.
const VERY_NEAR: f64 = 0.05;
/// Within this many radians, it faces the right way.
const STRAIGHT: f64 = 0.1;
/// The first node of an order for a vehicle that must drive or turn to be at a place.
const HERE: &str = "understudy-start";
const POSITION: &str = "order.nodes.nodePosition";

/// Writes orders in one vehicle's version, with the optional fields that it takes.
pub struct OrderWriter<'a> {
    pub profile: &'a RobotProfile,
    pub vehicle: &'a Vehicle,
    pub factsheet: &'a Factsheet,
}

struct Node<'a> {
    name: &'a str,
    position: Option<[f64; 2]>,
    theta: Option<f64>,
}

impl<'a> OrderWriter<'a> {
    /// The order, without its header.
    pub fn order(&self, command: &SentCommand, state: &'a State) -> Result<Value, String> {
        let way = self.way(self.profile.destination(command)?, state)?;
        let mut nodes: Vec<Value> = (0..way.len()).map(|index| self.node(&way, index)).collect();
        // Only the profile's `args` become parameters, since a vehicle refuses those that it does not know.
        let declared = self.profile.actions.get(&command.action);
        if let Some((action_type, args)) = declared.and_then(|it| Some((it.action_type.as_ref()?, &it.args))) {
            nodes[way.len() - 1]["actions"] = json!([self.factsheet.action(action_type, &command.id.0, args)?]);
        }
        let edges: Value = way.windows(2).enumerate().map(|(index, ends)| self.edge(index, ends)).collect();
        let order = json!({"orderId": command.id, "orderUpdateId": 0, "nodes": nodes, "edges": edges});
        self.factsheet.objection(&order).map_or(Ok(order), Err)
    }

    fn way(&self, goal: &'a str, state: &'a State) -> Result<Vec<Node<'a>>, String> {
        let map = &self.vehicle.map_id;
        if let Some(position) = state.position.as_ref().filter(|position| position.map_id != *map) {
            return Err(format!("the vehicle is on the map {:?}, not {map:?}", position.map_id));
        }
        let start = self.start(state).ok_or("the vehicle is at no known place")?;
        let names = self.vehicle.way(start, goal).ok_or_else(|| format!("no path leads from {start:?} to {goal:?}"))?;
        let theta = self.profile.places.get(goal).and_then(|place| Some(*place.theta.as_ref()?.get_ref()));
        let place = |name| Node { name, position: self.position(name), theta: theta.filter(|_| name == goal) };

        // A vehicle takes the first node as reached, so it neither drives there nor turns.
        let near = if self.support("allowedDeviationXY") >= Support::Yes { NEAR } else { VERY_NEAR };
        let is_askew = |here: &Position| {
            let turn = theta.filter(|_| start == goal).map(|theta| (theta - here.theta + PI).rem_euclid(TAU) - PI);
            turn.is_some_and(|turn| turn.abs() > STRAIGHT) && self.support("theta") != Support::No
        };
        let is_off = |here: &&Position| self.distance(start, here).is_some_and(|it| it > near || is_askew(here));
        let here = state.position.as_ref().filter(is_off).filter(|_| self.factsheet.support(POSITION) != Support::No);
        let here = here.map(|here| Node { name: HERE, position: Some([here.x, here.y]), theta: None });
        let mut way: Vec<Node> = here.into_iter().chain(names.into_iter().map(place)).collect();
        if self.support("theta") == Support::Required {
            face_forward(&mut way, state.position.as_ref());
        }
        Ok(way)
    }

    /// The first place of the way.
    fn start(&self, state: &State) -> Option<&'a str> {
        let places = &self.profile.places;
        let distances = places.keys().filter_map(|name| Some((name, self.distance(name, state.position.as_ref()?)?)));
        let nearest = distances.min_by(|(_, a), (_, b)| a.total_cmp(b));
        let stands_on = nearest.filter(|(_, metres)| *metres <= NEAR).map(|(name, _)| name);
        // Between places, the way back to the last one is known to be free of walls. The way to the nearest is not.
        let last = places.get_key_value(&state.last_node_id).map(|(name, _)| name);
        stands_on.or(last).or(nearest.map(|(name, _)| name)).map(String::as_str)
    }

    fn position(&self, place: &str) -> Option<[f64; 2]> {
        Some(*self.profile.places.get(place)?.position.as_ref()?.get_ref())
    }

    fn distance(&self, place: &str, from: &Position) -> Option<f64> {
        self.position(place).map(|[x, y]| (x - from.x).hypot(y - from.y))
    }

    fn support(&self, field: &str) -> Support {
        self.factsheet.support(&format!("{POSITION}.{field}"))
    }

    fn node(&self, way: &[Node], index: usize) -> Value {
        let Node { name, position, theta } = way[index];
        let mut node = json!({"nodeId": name, "sequenceId": 2 * index, "released": true, "actions": []});
        let Some([x, y]) = position.filter(|_| self.factsheet.support(POSITION) != Support::No) else { return node };
        let mut position = json!({"x": x, "y": y, "mapId": self.vehicle.map_id});
        if let Some(theta) = theta.filter(|_| self.support("theta") != Support::No) {
            position["theta"] = json!(theta);
        }
        if self.support("allowedDeviationXY") >= if index == 0 { Support::Yes } else { Support::Required } {
            match self.vehicle.version {
                Version::V2_0 => position["allowedDeviationXy"] = json!(NEAR),
                Version::V2_1 => position["allowedDeviationXY"] = json!(NEAR),
                Version::V3_0 => position["allowedDeviationXY"] = json!({"a": NEAR, "b": NEAR, "theta": 0}),
            }
        }
        if self.support("allowedDeviationTheta") == Support::Required {
            position["allowedDeviationTheta"] = json!(if index + 1 == way.len() { STRAIGHT } else { PI });
        }
        node["nodePosition"] = position;
        node
    }

    fn edge(&self, index: usize, ends: &[Node]) -> Value {
        let (from, to) = (ends[0].name, ends[1].name);
        let mut edge =
            json!({"edgeId": format!("{from}-{to}"), "sequenceId": 2 * index + 1, "released": true, "actions": []});
        if self.vehicle.version != Version::V3_0 {
            (edge["startNodeId"], edge["endNodeId"]) = (json!(from), json!(to));
        }
        edge
    }
}

/// Gives each node that has no angle the one at which the vehicle comes to it.
fn face_forward(way: &mut [Node], here: Option<&Position>) {
    let mut last: Option<[f64; 2]> = None;
    for node in way {
        let heading = last.zip(node.position).map(|([x, y], [to_x, to_y])| (to_y - y).atan2(to_x - x));
        node.theta = node.theta.or(heading).or(here.map(|here| here.theta));
        last = node.position;
    }
}
