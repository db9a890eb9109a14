"""A robot's body whose actions are ROS 2 goals, sent one after another."""

import time
from typing import Any

import rclpy

from .plans import PlanError, Plans, Step
from .robot import Json, Progress
from .servers import Goal, Server

DISCOVERY_SECONDS = 3
"""Until then, a server that seems idle or away may only be unheard."""
CALLBACKS_AT_ONCE = 10


class RosBody:
    def __init__(self, node: Any, plans: Plans) -> None:
        self.node, self.plans = node, plans
        kinds = {step.server: step.kind for step in plans.steps()}
        self.servers = {name: Server(node, name, kind) for name, kind in kinds.items()}
        self.drivers = [self.servers[step.server] for step in plans.steps() if step.place is not None]
        self.discovered_at = time.monotonic() + DISCOVERY_SECONDS
        self.steps: list[tuple[Step, Any]] = []
        self.goal: Goal | None = None
        self.outcome: Progress | None = None
        self.values: Json = {}
        self.held = False
        self.is_stopping = False
        """It cancels every goal, until all are seen to have ended."""

    def refusal(self, action: str, args: Json) -> str | None:
        try:
            self.plans.goals(action, args)
        except PlanError as error:
            return str(error)
        return None

    def start(self, action: str, args: Json) -> None:
        self.steps, self.outcome, self.values = self.plans.goals(action, args), None, {}

    def abort(self) -> None:
        self.outcome, self.is_stopping = self.outcome or Progress("cancelled"), True

    def hold(self, held: bool) -> bool:
        self.held, self.is_stopping = held, self.is_stopping or held
        for _ in range(CALLBACKS_AT_ONCE):
            rclpy.spin_once(self.node, timeout_sec=0)
        self.follow_goal()
        if self.is_stopping:
            for server in self.servers.values():
                server.cancel_all()
            is_busy = self.goal is not None or any(server.is_busy() for server in self.servers.values())
            self.is_stopping = is_busy or time.monotonic() < self.discovered_at
        # A robot whose navigation cannot be reached may be driving still.
        return not held or (not self.is_stopping and all(server.is_there() for server in self.drivers))

    def follow_goal(self) -> None:
        if self.goal is None or (progress := self.goal.progress()).state == "running":
            return
        step, self.goal = self.steps[0][0], None
        if progress.state == "finished":
            self.values |= progress.values or {}
            del self.steps[0]
            self.outcome = self.outcome if self.steps else Progress("finished", values=self.values)
        elif not self.is_stopping:
            self.outcome = Progress("failed", progress.reason or f"someone else cancelled the goal on {step.server}")
        elif not step.repeatable:
            self.outcome = self.outcome or Progress("failed", f"{step.server} was stopped part of the way")

    def progress(self) -> Progress:
        if self.outcome and not self.goal:
            return self.outcome
        if self.held:
            return Progress("blocked", "held")
        if not self.goal and not self.is_stopping:
            step, goal = self.steps[0]
            if not self.servers[step.server].is_there():
                return Progress("blocked", f"the action server {step.server} is not running")
            self.goal = Goal(self.servers[step.server], goal)
        return Progress("running", self.goal.remark if self.goal else None)
