#!/usr/bin/env python3
"""A robot for Understudy's JSON topics. Replace `Motors` with your own; docs/robots.md has the rules."""

import argparse
import contextlib
import json
import logging
import sqlite3
import time
import uuid
from datetime import UTC, datetime
from typing import Any

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion

Json = dict[str, Any]
HEARTBEAT_SECONDS = 10


class Motors:
    """Pretends to move. No method may block, or a stop would have to wait."""

    ACTIONS = ("go", "fetch", "bring")

    def __init__(self, seconds: float) -> None:
        self.seconds, self.left, self.held, self.clock = seconds, 0.0, False, time.monotonic()

    def start(self, action: str, args: Json) -> None:
        print(json.dumps({"action": action, "args": args}), flush=True)
        self.left, self.clock = self.seconds, time.monotonic()

    def is_busy(self) -> bool:
        before, self.clock = self.clock, time.monotonic()
        self.left -= 0 if self.held else self.clock - before
        return self.left > 0

    def hold(self, held: bool) -> None:
        self.held = held

    def abort(self) -> None:
        self.left = 0


class Robot:
    def __init__(self, name: str, store: sqlite3.Connection, motors: Motors) -> None:
        self.root, self.store, self.motors = f"understudy/{name}/", store, motors
        self.instance = uuid.uuid4().hex
        self.current: str | None = None
        self.in_touch = False
        self.client = Client(CallbackAPIVersion.VERSION2)
        self.client.will_set(self.root + "status", self.status(online=False), qos=1, retain=True)
        self.client.on_connect = self.on_connect
        self.client.on_message = self.on_message
        store.executescript("""
            CREATE TABLE IF NOT EXISTS commands (id TEXT PRIMARY KEY, state, reason, action, args, expires);
            UPDATE commands SET state = 'failed', reason = 'the robot restarted' WHERE state = 'running';
            CREATE TABLE IF NOT EXISTS hold AS SELECT 0 AS held;
        """)
        motors.hold(bool(store.execute("SELECT held FROM hold").fetchone()[0]))

    def status(self, online: bool) -> str:
        now = datetime.now(UTC).isoformat(timespec="seconds")
        return json.dumps({"online": online, "kind": "robot", "instance": self.instance, "time": now})

    def announce(self) -> None:
        self.client.publish(self.root + "status", self.status(online=True), qos=1, retain=True)

    def answer(self, key: str, state: str, reason: str | None = None) -> None:
        self.client.publish(self.root + "results", json.dumps({"id": key, "state": state, "reason": reason}), qos=1)

    def report(self, key: str, state: str, reason: str | None = None) -> None:
        """On the disk first, and only then said or done."""
        self.store.execute("UPDATE commands SET state = ?, reason = ? WHERE id = ?", (state, reason, key))
        self.answer(key, state, reason)

    def on_connect(self, *_: object) -> None:
        self.client.subscribe([(self.root + topic, 1) for topic in ("hold", "commands/cancel", "commands")])
        self.announce()

    def on_message(self, _client: Client, _data: object, message: MQTTMessage) -> None:
        topic = message.topic.removeprefix(self.root)
        try:
            if topic == "hold":
                self.on_hold(json.loads(message.payload))
            elif not message.retain:
                (self.on_command if topic == "commands" else self.on_cancel)(json.loads(message.payload))
        except (ValueError, KeyError, TypeError) as error:
            logging.warning("ignored a message on %s: %r", message.topic, error)

    def on_hold(self, hold: Json) -> None:
        self.motors.hold(bool(hold["held"]))
        self.store.execute("UPDATE hold SET held = ?", (self.motors.held,))
        self.answer(str(hold.get("id", "")), "finished")

    def on_command(self, command: Json) -> None:
        key, action = str(command["id"]), str(command["action"])
        state, reason = ("accepted", None) if action in Motors.ACTIONS else ("failed", f"no action {action}")
        expires = datetime.fromisoformat(command["expires_at"]).timestamp()
        self.store.execute(
            "INSERT INTO commands VALUES (?, ?, ?, ?, ?, ?) "
            "ON CONFLICT DO UPDATE SET expires = excluded.expires WHERE expires < excluded.expires",
            (key, state, reason, action, json.dumps(command.get("args", {})), expires),
        )
        self.answer(key, *self.latest(key))
        # A retained hold comes before any command, so from here on we know whether we may move.
        self.in_touch = True

    def on_cancel(self, cancel: Json) -> None:
        key = str(cancel["id"])
        # The command itself may be on its way still.
        self.store.execute("INSERT OR IGNORE INTO commands (id, state) VALUES (?, 'cancelled')", (key,))
        if key == self.current:
            self.motors.abort()
            self.current = None
        state, reason = self.latest(key)
        self.report(key, "cancelled" if state in ("accepted", "running") else state, reason)

    def latest(self, key: str) -> tuple[str, str | None]:
        state, reason = self.store.execute("SELECT state, reason FROM commands WHERE id = ?", (key,)).fetchone()
        return state, reason

    def work(self) -> None:
        if self.current is not None and not self.motors.is_busy():
            self.report(self.current, "finished")
            self.current = None
        waiting = "SELECT id, action, args, expires FROM commands WHERE state = 'accepted' ORDER BY rowid"
        for key, action, args, expires in self.store.execute(waiting).fetchall():
            if expires < time.time():
                self.report(key, "expired", "too late to start")
            elif self.current is None and self.in_touch and not self.motors.held:
                self.report(key, "running")
                self.current = key
                self.motors.start(action, json.loads(args))

    def run(self, host: str, port: int) -> None:
        self.client.connect_async(host, port, keepalive=HEARTBEAT_SECONDS)
        announced = time.monotonic()
        while True:
            if self.client.socket() is None or self.client.loop(timeout=0.05):
                self.in_touch = False
                try:
                    self.client.reconnect()
                except OSError as error:
                    logging.warning("no broker at %s:%d (%s); still trying", host, port, error)
                    time.sleep(1)
            elif time.monotonic() - announced > HEARTBEAT_SECONDS:
                announced = time.monotonic()
                self.announce()
            self.work()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--id", default="robot", help="the kiosk's --robot")
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=1883)
    parser.add_argument("--store", default="robot.sqlite", help="where commands outlast a restart")
    parser.add_argument("--seconds", type=float, default=3, help="how long each action takes")
    flags = parser.parse_args()
    with contextlib.suppress(KeyboardInterrupt):
        database = sqlite3.connect(flags.store, isolation_level=None)
        Robot(flags.id, database, Motors(flags.seconds)).run(flags.host, flags.port)
