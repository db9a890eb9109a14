"""Carries out an Understudy kiosk's commands as Nav2 goals and other ROS 2 actions."""

import argparse
import contextlib
import signal
import sqlite3
import sys
import time
from pathlib import Path

import rclpy
from rclpy.signals import SignalHandlerOptions
from rclpy.utilities import remove_ros_args

from .body import RosBody
from .plans import PlanError, Plans
from .robot import Robot

SECONDS_TO_STOP = 5


def read_flags() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="the robot's places and actions, as in robot.yaml")
    parser.add_argument("--id", default="robot", help="the kiosk's --robot")
    parser.add_argument("--host", default="127.0.0.1", help="the MQTT broker")
    parser.add_argument("--port", type=int, default=1883)
    parser.add_argument("--user", default="understudy")
    parser.add_argument("--password-file", type=Path, help="its first line is the broker's password")
    parser.add_argument("--ca", help="use TLS, and trust this PEM certificate")
    parser.add_argument("--store", type=Path, help="where commands outlast a restart (default: in ~/.ros)")
    return parser.parse_args(remove_ros_args()[1:])


def connect(flags: argparse.Namespace, body: RosBody) -> Robot:
    store: Path = flags.store or Path.home() / ".ros" / f"understudy-{flags.id}.sqlite"
    store.parent.mkdir(parents=True, exist_ok=True)
    robot = Robot(flags.id, sqlite3.connect(store, isolation_level=None), body)
    if flags.password_file:
        robot.client.username_pw_set(flags.user, flags.password_file.read_text().partition("\n")[0])
    if flags.ca:
        robot.client.tls_set(flags.ca)
    return robot


def main() -> None:
    flags = read_flags()
    # ROS's own handlers would shut it down before the goals were cancelled.
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    node = rclpy.create_node("understudy_bridge")
    try:
        body = RosBody(node, Plans(flags.file))
        robot = connect(flags, body)
    except (PlanError, OSError, sqlite3.Error) as error:
        sys.exit(f"error: {error}")
    node.get_logger().info(f"Robot {flags.id!r} takes these actions: {', '.join(body.plans.actions)}")
    try:
        with contextlib.suppress(KeyboardInterrupt):
            robot.run(flags.host, flags.port)
    finally:
        # Nobody could stop a goal that was left running.
        deadline = time.monotonic() + SECONDS_TO_STOP
        while body.goal and not body.hold(True) and time.monotonic() < deadline:
            time.sleep(0.05)
        rclpy.shutdown()
