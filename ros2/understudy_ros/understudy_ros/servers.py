"""One ROS 2 action server, and one goal on it."""

import time
from typing import Any

from action_msgs.msg import GoalStatus, GoalStatusArray
from action_msgs.srv import CancelGoal
from rclpy.action import ActionClient
from rclpy.qos import qos_profile_action_status_default

from .robot import Json, Progress

ACTIVE = (GoalStatus.STATUS_ACCEPTED, GoalStatus.STATUS_EXECUTING, GoalStatus.STATUS_CANCELING)
REPEAT_SECONDS = 0.5


class Server:
    def __init__(self, node: Any, name: str, kind: Any) -> None:
        self.name, self.client = name, ActionClient(node, kind, name)
        self.canceller = node.create_client(CancelGoal, f"{name}/_action/cancel_goal")
        self.has_goals, self.cancelled_at = False, 0.0
        topic = f"{name}/_action/status"
        node.create_subscription(GoalStatusArray, topic, self.hear_status, qos_profile_action_status_default)

    def hear_status(self, goals: Any) -> None:
        self.has_goals = any(goal.status in ACTIVE for goal in goals.status_list)

    def is_there(self) -> bool:
        return bool(self.client.server_is_ready())

    def is_busy(self) -> bool:
        self.has_goals &= self.is_there()
        return self.has_goals

    def cancel_all(self) -> None:
        """Whoever sent them: a goal outlives the program that did."""
        if self.is_busy() and time.monotonic() > self.cancelled_at + REPEAT_SECONDS:
            self.cancelled_at = time.monotonic()
            self.canceller.call_async(CancelGoal.Request())


class Goal:
    def __init__(self, server: Server, goal: Any) -> None:
        self.server = server
        self.remark: str | None = None
        self.acceptance = server.client.send_goal_async(goal, feedback_callback=self.hear_feedback)
        self.result: Any = None

    def hear_feedback(self, message: Any) -> None:
        feedback = plain_fields(message.feedback)
        if "distance_remaining" in feedback:
            self.remark = f"{feedback['distance_remaining']:.0f} m to go"
        else:
            self.remark = next((text for text in feedback.values() if isinstance(text, str) and text), None)

    def progress(self) -> Progress:
        if self.acceptance.done() and self.result is None:
            if not self.acceptance.result().accepted:
                return Progress("failed", f"{self.server.name} refused the goal")
            self.result = self.acceptance.result().get_result_async()
        if self.result is not None and self.result.done():
            return self.outcome(self.result.result())
        if not self.server.is_there():
            return Progress("failed", f"{self.server.name} went away; see whether this was done")
        return Progress("running", self.remark)

    def outcome(self, answer: Any) -> Progress:
        values = plain_fields(answer.result)
        code, words = values.pop("error_code", None), values.pop("error_msg", None)
        if answer.status == GoalStatus.STATUS_SUCCEEDED:
            return Progress("finished", values=values)
        if answer.status == GoalStatus.STATUS_CANCELED:
            return Progress("cancelled")
        cause = words or (code and f"error {code}")
        return Progress("failed", f"{self.server.name} gave up" + (f": {cause}" if cause else ""))


def plain_fields(message: Any) -> Json:
    fields = {name: getattr(message, name) for name in message.get_fields_and_field_types()}
    return {name: value for name, value in fields.items() if isinstance(value, bool | int | float | str)}
