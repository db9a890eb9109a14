#!/usr/bin/env python3
"""A simulated VDA 5050 vehicle, 3.0 or 2.1, for devices/robots/vda5050.toml. It prints each order that it takes."""

import argparse
import contextlib
import json
import math
import queue
import sys
import threading
import time
from collections import Counter
from datetime import UTC, datetime
from typing import Any

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

Json = dict[str, Any]
MANUFACTURER, SERIAL_NUMBER, MAP = "example", "tray-1", "dining-room"
TICK_SECONDS, STATE_SECONDS = 0.05, 30
ENDED = ("FINISHED", "FAILED")
TOLERANCE_METRES = 0.1
OPTIONAL_FIELDS = ("order.nodes.nodePosition", "order.nodes.nodePosition.theta")
FACTSHEET: Json = {
    "typeSpecification": {
        "seriesName": "example",
        "mobileRobotKinematics": "OMNI",
        "mobileRobotClass": "CARRIER",
        "maximumLoadMass": 10,
        "localizationTypes": ["NATURAL"],
        "navigationTypes": [],
    },
    "physicalParameters": {
        **dict.fromkeys(("minimumSpeed", "maximumSpeed", "maximumAcceleration", "maximumDeceleration"), 1),
        **dict.fromkeys(("minimumHeight", "maximumHeight", "width", "length"), 0.5),
    },
    "protocolLimits": {
        "maximumStringLengths": {},
        "maximumArrayLengths": {},
        "timing": {"minimumOrderInterval": 0, "minimumStateInterval": 0},
    },
    "protocolFeatures": {
        "optionalParameters": [{"parameter": field, "support": "SUPPORTED"} for field in OPTIONAL_FIELDS],
        "mobileRobotActions": [],
    },
    "mobileRobotGeometry": {},
    "loadSpecification": {},
}
NAMES_IN_2_1 = {
    "mobileRobotPosition": "agvPosition",
    "localized": "positionInitialized",
    "powerSupply": "batteryState",
    "stateOfCharge": "batteryCharge",
    "activeEmergencyStop": "eStop",
    "CONNECTION_BROKEN": "CONNECTIONBROKEN",
}


class Vehicle:
    """It drives in straight lines, and does a `pick` or a `drop` at an order's last node."""

    def __init__(self, speed: float, by_hand: bool) -> None:
        self.speed, self.by_hand = speed, by_hand
        self.x, self.y, self.theta, self.paused = 0.0, 0.0, 0.0, False
        self.order_id = ""
        self.last_node: Json = {"nodeId": "", "sequenceId": 0}
        self.nodes: list[Json] = []
        self.edges: list[Json] = []
        self.actions: list[Json] = []
        self.instant_actions: list[Json] = []
        self.errors: list[Json] = []

    def is_idle(self) -> bool:
        return not self.nodes and all(action["actionStatus"] in ENDED for action in self.actions)

    def distance_to(self, node: Json) -> float:
        return math.dist((self.x, self.y), (node["nodePosition"]["x"], node["nodePosition"]["y"]))

    def warn(self, error_type: str, key: str, value: str) -> None:
        references = [{"referenceKey": key, "referenceValue": value}]
        self.errors.append({"errorType": error_type, "errorLevel": "WARNING", "errorReferences": references})

    def refusal(self, order: Json) -> str | None:
        nodes, edges = order["nodes"], order["edges"]
        sequence = [part["sequenceId"] for part in nodes + edges]
        if sequence != [*range(0, 2 * len(nodes), 2), *range(1, 2 * len(nodes) - 1, 2)] or order["orderUpdateId"]:
            return "VALIDATION_FAILURE"
        if not self.is_idle():
            return "OTHER_ORDER_ACTIVE"
        if any(node.get("nodePosition", {}).get("mapId") != MAP for node in nodes):
            return "UNKNOWN_MAP_ID"
        if self.distance_to(nodes[0]) > TOLERANCE_METRES:
            return "START_NODE_OUT_OF_RANGE"
        if any(action["actionType"] not in ("pick", "drop") for node in nodes for action in node["actions"]):
            return "INVALID_ORDER_ACTION"
        return None

    def take_order(self, order: Json) -> None:
        if order["orderId"] == self.order_id:
            return
        if any("allowedDeviationXY" in node.get("nodePosition", {}) for node in order["nodes"]):
            self.warn("UNSUPPORTED_PARAMETER", "parameter", "allowedDeviationXY")
            return
        if refusal := self.refusal(order):
            self.warn(refusal, "orderId", order["orderId"])
            return
        self.order_id, self.edges, self.errors = order["orderId"], order["edges"], []
        self.last_node, *self.nodes = order["nodes"]
        self.actions = [action_state(action, "WAITING") for action in order["nodes"][-1]["actions"]]
        print(json.dumps({"order": self.order_id, "nodes": [node["nodeId"] for node in order["nodes"]]}), flush=True)

    def take_instant_action(self, action: Json) -> None:
        if any(known["actionId"] == action["actionId"] for known in self.instant_actions):
            return
        parameters = {parameter["key"]: parameter["value"] for parameter in action.get("actionParameters", [])}
        error = None
        match action["actionType"]:
            case "startPause" | "stopPause":
                self.paused = action["actionType"] == "startPause"
            case "cancelOrder" if self.is_idle() or parameters.get("orderId", self.order_id) != self.order_id:
                error = "NO_ORDER_TO_CANCEL"
            case "cancelOrder":
                self.nodes, self.edges = [], []
                self.actions = [action_state(it, "FAILED") for it in self.actions]
            case "clearInstantActions":
                self.instant_actions = []
            case "stateRequest":
                pass
            case _:
                error = "INVALID_INSTANT_ACTION"
        if error:
            self.warn(error, "actionId", action["actionId"])
        self.instant_actions.append(action_state(action, "FAILED" if error else "FINISHED"))

    def finish_action(self) -> None:
        self.actions = [action_state(it, "FINISHED") if it["actionStatus"] == "RUNNING" else it for it in self.actions]

    def tick(self) -> bool:
        """Moves on a little, and says whether that calls for a `state`."""
        if self.paused or self.is_idle():
            return False
        if not self.nodes:
            if self.actions[0]["actionStatus"] == "WAITING":
                self.actions = [action_state(it, "RUNNING") for it in self.actions]
                return True
            if not self.by_hand:
                self.finish_action()
            return not self.by_hand
        goal, distance, step = self.nodes[0]["nodePosition"], self.distance_to(self.nodes[0]), self.speed * TICK_SECONDS
        share = 1 if distance <= step else step / distance
        self.x, self.y = self.x + share * (goal["x"] - self.x), self.y + share * (goal["y"] - self.y)
        if distance <= step:
            self.last_node, self.edges, self.theta = self.nodes.pop(0), self.edges[1:], goal.get("theta", self.theta)
        return distance <= step

    def state(self) -> Json:
        return {
            "orderId": self.order_id,
            "orderUpdateId": 0,
            "lastNodeId": self.last_node["nodeId"],
            "lastNodeSequenceId": self.last_node["sequenceId"],
            "nodeStates": [{key: node[key] for key in ("nodeId", "sequenceId", "released")} for node in self.nodes],
            "edgeStates": [{key: edge[key] for key in ("edgeId", "sequenceId", "released")} for edge in self.edges],
            "mobileRobotPosition": {"x": self.x, "y": self.y, "theta": self.theta, "mapId": MAP, "localized": True},
            "driving": bool(self.nodes) and not self.paused,
            "paused": self.paused,
            "actionStates": self.actions,
            "instantActionStates": self.instant_actions,
            "powerSupply": {"stateOfCharge": 80, "charging": False},
            "operatingMode": "AUTOMATIC",
            "errors": self.errors,
            "safetyState": {"activeEmergencyStop": "NONE", "fieldViolation": False},
        }


def action_state(action: Json, status: str) -> Json:
    return {"actionId": action["actionId"], "actionType": action["actionType"], "actionStatus": status}


def in_2_1(body: Json) -> Json:
    if "instantActionStates" in body:
        body["actionStates"] = body["actionStates"] + body.pop("instantActionStates")[-8:]
    text = json.dumps(body)
    for new, old in NAMES_IN_2_1.items():
        text = text.replace(f'"{new}"', f'"{old}"')
    return dict(json.loads(text))


def serve(vehicle: Vehicle, host: str, port: int, version: str, is_lossy: bool) -> None:
    root = f"vda5050/v{version[0]}/{MANUFACTURER}/{SERIAL_NUMBER}/"
    header_ids: Counter[str] = Counter()
    copies: Counter[str] = Counter()
    inbox: queue.Queue[tuple[str, bytes]] = queue.Queue()

    def message(topic: str, body: Json) -> str:
        header_ids[topic] += 1
        timestamp = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        names = {"version": f"{version}.0", "manufacturer": MANUFACTURER, "serialNumber": SERIAL_NUMBER}
        body = body if version == "3.0" else in_2_1(body)
        return json.dumps({"headerId": header_ids[topic], "timestamp": timestamp, **names, **body})

    def arrives(key: str) -> bool:
        copies[key] += 1
        return copies[key] > 1 or not is_lossy

    def hear(topic: str, payload: bytes) -> None:
        if topic == "connected":
            client.subscribe([(root + "order", 0), (root + "instantActions", 0)])
            client.publish(root + "connection", message("connection", {"connectionState": "ONLINE"}), 1, retain=True)
            if version == "3.0":
                client.publish(root + "factsheet", message("factsheet", FACTSHEET), 1, retain=True)
        elif topic == "enter":
            vehicle.finish_action()
        elif topic == root + "instantActions":
            for action in json.loads(payload)["actions"]:
                if arrives(action["actionId"]):
                    vehicle.take_instant_action(action)
        elif arrives((order := json.loads(payload))["orderId"]):
            vehicle.take_order(order)

    def read_keys() -> None:
        for _ in sys.stdin:
            inbox.put(("enter", b""))

    client = Client(CallbackAPIVersion.VERSION2)
    client.will_set(root + "connection", message("connection", {"connectionState": "CONNECTION_BROKEN"}), 1, True)
    client.on_connect = lambda *_: inbox.put(("connected", b""))
    client.on_message = lambda _client, _data, received: inbox.put((received.topic, bytes(received.payload)))
    client.connect_async(host, port, keepalive=15)
    client.loop_start()
    if vehicle.by_hand:
        threading.Thread(target=read_keys, daemon=True).start()
    reported = time.monotonic()
    while True:
        try:
            hear(*inbox.get(timeout=TICK_SECONDS))
        except queue.Empty:
            if not vehicle.tick() and time.monotonic() - reported < STATE_SECONDS:
                continue
        except (ValueError, LookupError, TypeError):
            vehicle.warn("VALIDATION_FAILURE", "topic", "order")
        reported = time.monotonic()
        client.publish(root + "state", message("state", vehicle.state()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=1883)
    parser.add_argument("--version", choices=["2.1", "3.0"], default="3.0", help="as 2.1 it has no factsheet")
    parser.add_argument("--speed", type=float, default=1, help="metres a second")
    parser.add_argument("--by-hand", action="store_true", help="a pick or a drop lasts until Enter is pressed")
    parser.add_argument("--lossy", action="store_true", help="lose the first copy of each order and instant action")
    flags = parser.parse_args()
    with contextlib.suppress(KeyboardInterrupt):
        serve(Vehicle(flags.speed, flags.by_hand), flags.host, flags.port, flags.version, flags.lossy)
