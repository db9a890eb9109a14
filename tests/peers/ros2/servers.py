"""Action servers in place of Nav2 and an arm. They drive in straight lines, and print how each goal ends."""

import json
import math
import time

import rclpy
from nav2_msgs.action import Grip, NavigateToPose, Wait
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.executors import MultiThreadedExecutor

STEP_METRES, STEP_SECONDS = 0.2, 0.05
position = [0.0, 0.0]


def end(goal, how, **details):
    print(json.dumps({"ended": how, **details}), flush=True)
    getattr(goal, how)()


def navigate(goal):
    pose = goal.request.pose.pose
    target, angle = (pose.position.x, pose.position.y), round(2 * math.atan2(pose.orientation.z, pose.orientation.w), 2)
    if target[1] < -50:
        end(goal, "abort")
        return NavigateToPose.Result(error_code=208, error_msg="no valid path")
    while (distance := math.dist(position, target)) > 1e-6:
        if goal.is_cancel_requested:
            end(goal, "canceled")
            return NavigateToPose.Result()
        goal.publish_feedback(NavigateToPose.Feedback(distance_remaining=distance))
        share = min(1, STEP_METRES / distance)
        position[:] = [now + share * (then - now) for now, then in zip(position, target, strict=True)]
        time.sleep(STEP_SECONDS)
    end(goal, "succeed", at=[*target, angle], frame=goal.request.pose.header.frame_id)
    return NavigateToPose.Result()


def grip(goal):
    while goal.request.thing == "eel":
        if goal.is_cancel_requested:
            end(goal, "canceled")
            return Grip.Result()
        goal.publish_feedback(Grip.Feedback(stage="reaching"))
        time.sleep(STEP_SECONDS)
    end(goal, "succeed", thing=goal.request.thing)
    return Grip.Result(status="fetched")


def wait(goal):
    end(goal, "succeed", seconds=goal.request.time.sec)
    return Wait.Result()


def admit(request):
    return GoalResponse.REJECT if getattr(request, "thing", "") == "piano" else GoalResponse.ACCEPT


rclpy.init()
node = rclpy.create_node("stand_in")
rules = {"goal_callback": admit, "cancel_callback": lambda _: CancelResponse.ACCEPT}
for kind, name, work in (NavigateToPose, "navigate_to_pose", navigate), (Grip, "grip", grip), (Wait, "wait", wait):
    ActionServer(node, kind, name, work, callback_group=ReentrantCallbackGroup(), **rules)
rclpy.spin(node, MultiThreadedExecutor(4))
