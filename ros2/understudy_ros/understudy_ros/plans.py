"""The robot's file: its places, and the goals that each command becomes."""

import importlib
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from .robot import Json

NAVIGATION = "navigate_to_pose"


class PlanError(Exception):
    """A mistake in the file, or a command that does not fit it."""


@dataclass(frozen=True)
class Step:
    server: str
    kind: Any
    """The action's class, such as `NavigateToPose`."""
    fields: Json
    place: str | None = None
    repeatable: bool = False
    """It does no harm to send its goal again after a stop."""


class Plans:
    def __init__(self, file: Path) -> None:
        try:
            written = known_keys(yaml.safe_load(file.read_bytes()), "places", "actions", "frame")
            self.frame = str(written.get("frame", "map"))
            self.places = {plain(name): read_pose(name, pose) for name, pose in table(written, "places").items()}
            self.actions = {str(name): read_steps(name, steps) for name, steps in table(written, "actions").items()}
            for step in self.steps():
                if "$" not in f"{step.place} {step.fields}":
                    self.goal(step, {})
        except (OSError, yaml.YAMLError, PlanError) as error:
            raise PlanError(f"cannot use {file}: {error}") from error

    def steps(self) -> list[Step]:
        return [step for steps in self.actions.values() for step in steps]

    def goals(self, action: str, args: Json) -> list[tuple[Step, Any]]:
        if action not in self.actions:
            raise PlanError(f"no action {action!r}; the robot's file has {', '.join(self.actions)}")
        return [(step, self.goal(step, args)) for step in self.actions[action]]

    def goal(self, step: Step, args: Json) -> Any:
        fields = step.fields if step.place is None else self.pose_of(given(step.place, args))
        goal = step.kind.Goal()
        fill(goal, fields, args)
        return goal

    def pose_of(self, place: object) -> Json:
        if plain(place) not in self.places:
            raise PlanError(f"no place {place!r}; the robot's file has {', '.join(self.places)}")
        x, y, angle = self.places[plain(place)]
        pose = {"position": {"x": x, "y": y}, "orientation": {"z": math.sin(angle / 2), "w": math.cos(angle / 2)}}
        return {"pose": {"header": {"frame_id": self.frame}, "pose": pose}}


def plain(place: object) -> str:
    """Makes "Table 1" and table_1 the same place."""
    return " ".join(str(place).lower().replace("_", " ").split())


def known_keys(written: object, *keys: str) -> Json:
    if not isinstance(written, dict):
        raise PlanError(f"{written!r} should be a table with some of {', '.join(keys)}")
    if unknown := set(written) - set(keys):
        raise PlanError(f"{unknown.pop()!r} is not one of {', '.join(keys)}")
    return written


def table(written: Json, key: str) -> Json:
    found = written.get(key) or {}
    if not isinstance(found, dict):
        raise PlanError(f"{key} should be a table by name")
    return found


def read_pose(name: str, pose: object) -> tuple[float, float, float]:
    match pose:
        case [int() | float() as x, int() | float() as y, int() | float() as angle] if (
            math.isfinite(x + y) and abs(angle) <= math.tau
        ):
            return x, y, angle
    raise PlanError(f"the place {name!r} should be [x, y, angle], in metres and radians")


def read_steps(name: str, steps: object) -> list[Step]:
    if not steps:
        raise PlanError(f"the action {name!r} has no steps")
    return [read_step(step) for step in (steps if isinstance(steps, list) else [steps])]


def read_step(written: object) -> Step:
    if isinstance(written, dict) and "go" in written:
        server = known_keys(written, "go", "server").get("server", NAVIGATION)
        return Step(server, action_class("nav2_msgs/action/NavigateToPose"), {}, str(written["go"]), repeatable=True)
    step = known_keys(written, "go", "server", "type", "goal", "repeatable")
    if not {"server", "type"} <= set(step):
        raise PlanError(f"the step {step} needs go, or server and type")
    return Step(step["server"], action_class(step["type"]), table(step, "goal"), None, step.get("repeatable") is True)


def action_class(name: str) -> Any:
    package, *_, action = str(name).split("/") if "/" in str(name) else (name, name)
    try:
        return getattr(importlib.import_module(f"{package}.action"), action)
    except (ImportError, AttributeError) as error:
        raise PlanError(f"there is no action type {name}; install its package, and source its workspace") from error


def given(value: object, args: Json) -> object:
    """A value from the file, or the command's where it is $NAME."""
    if not (isinstance(value, str) and value.startswith("$")):
        return value
    if value[1:] not in args:
        raise PlanError(f"the command has no {value[1:]!r}")
    return args[value[1:]]


def fill(message: Any, fields: Json, args: Json) -> None:
    for name, written in fields.items():
        if name not in message.get_fields_and_field_types():
            raise PlanError(f"{type(message).__name__} has no field {name!r}")
        usual = getattr(message, name)
        if isinstance(written, dict) and hasattr(usual, "get_fields_and_field_types"):
            fill(usual, written, args)
            continue
        value = given(written, args)
        if isinstance(usual, str):
            value = str(value)
        elif isinstance(usual, float) and isinstance(value, int):
            value = float(value)
        # ROS checks types only if asked to, and aborts the process when it sends a wrong one.
        if type(value) is not type(usual) or not isinstance(value, bool | int | float | str):
            raise PlanError(f"{value!r} does not fit the field {name!r} of {type(message).__name__}")
        setattr(message, name, value)
