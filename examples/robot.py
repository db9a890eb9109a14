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
from typing import Any, NamedTuple, Protocol

import paho.mqtt
from paho.mqtt.client import Client, MQTTMessage

Json = dict[str, Any]
HEARTBEAT_SECONDS = 10
UNDER_WAY = ("running", "blocked")


class Progress(NamedTuple):
    state: str
    reason: str | None = None
    values: Json | None = None


class Body(Protocol):
    """What moves. No method may block, or a stop would have to wait."""

    def refusal(self, action: str, args: Json) -> str | None:
        """Why it could never do this."""

    def start(self, action: str, args: Json) -> None: ...

    def progress(self) -> Progress:
        """Of the action that was started: running, blocked, finished, failed, or cancelled once an abort has worked."""

    def hold(self, held: bool) -> bool:
        """Called all the time. Gives whether it stands still when held, and is free when not."""

    def abort(self) -> None: ...


class Motors:
    """A `Body` that pretends to move."""

    ACTIONS = ("go", "fetch", "bring")

    def __init__(self, seconds: float) -> None:
        self.seconds, self.left, self.held, self.aborted, self.clock = seconds, 0.0, False, False, time.monotonic()

    def refusal(self, action: str, args: Json) -> str | None:
        return None if action in self.ACTIONS else f"no action {action}"

    def start(self, action: str, args: Json) -> None:
        print(json.dumps({"action": action, "args": args}), flush=True)
        self.left, self.aborted, self.clock = self.seconds, False, time.monotonic()

    def progress(self) -> Progress:
        before, self.clock = self.clock, time.monotonic()
        self.left -= 0 if self.held else self.clock - before
        return Progress("cancelled" if self.aborted else "running" if self.left > 0 else "finished")

    def hold(self, held: bool) -> bool:
        self.held = held
        return True

    def abort(self) -> None:
        self.aborted = True


class Robot:
    """Keeps the rules: one command at a time, each once, none while held or after its expiry."""

    def __init__(self, name: str, store: sqlite3.Connection, body: Body) -> None:
        self.root, self.store, self.body = f"understudy/{name}/", store, body
        self.instance = uuid.uuid4().hex
        self.current: str | None = None
        self.unanswered_hold: str | None = None
        self.in_touch = False
        # Debian and Ubuntu have paho 1, which takes no such argument.
        is_paho_1 = paho.mqtt.__version__.startswith("1.")
        self.client = Client() if is_paho_1 else Client(paho.mqtt.enums.CallbackAPIVersion.VERSION2)
        self.client.will_set(self.root + "status", self.status(online=False), qos=1, retain=True)
        self.client.on_connect = self.on_connect
        self.client.on_message = self.on_message
        store.executescript("""
            CREATE TABLE IF NOT EXISTS commands (id TEXT PRIMARY KEY, state, reason, action, args, expires);
            CREATE TABLE IF NOT EXISTS found (id TEXT PRIMARY KEY, json);
            CREATE TABLE IF NOT EXISTS hold AS SELECT 0 AS held;
        """)
        restarted = "UPDATE commands SET state = 'failed', reason = 'the robot restarted' WHERE state IN (?, ?)"
        if store.execute(restarted, UNDER_WAY).rowcount:
            body.abort()
        self.held = bool(store.execute("SELECT held FROM hold").fetchone()[0])

    def status(self, online: bool) -> str:
        now = datetime.now(UTC).isoformat(timespec="seconds")
        return json.dumps({"online": online, "kind": "robot", "instance": self.instance, "time": now})

    def announce(self) -> None:
        self.client.publish(self.root + "status", self.status(online=True), qos=1, retain=True)

    def answer(self, key: str, progress: Progress) -> None:
        result = {"id": key, "state": progress.state, "reason": progress.reason, "values": progress.values or {}}
        self.client.publish(self.root + "results", json.dumps(result), qos=1)

    def report(self, key: str, progress: Progress) -> None:
        """On the disk first, and only then said or done."""
        if progress.values:
            self.store.execute("REPLACE INTO found VALUES (?, ?)", (key, json.dumps(progress.values)))
        self.store.execute("UPDATE commands SET state = ?, reason = ? WHERE id = ?", (*progress[:2], key))
        self.answer(key, progress)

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
        self.held, self.unanswered_hold = bool(hold["held"]), str(hold.get("id", ""))
        self.body.hold(self.held)
        self.store.execute("UPDATE hold SET held = ?", (self.held,))

    def on_command(self, command: Json) -> None:
        key, action, args = str(command["id"]), str(command["action"]), dict(command.get("args", {}))
        refusal = self.body.refusal(action, args)
        expires = datetime.fromisoformat(command["expires_at"]).timestamp()
        self.store.execute(
            "INSERT INTO commands VALUES (?, ?, ?, ?, ?, ?) "
            "ON CONFLICT DO UPDATE SET expires = excluded.expires WHERE expires < excluded.expires",
            (key, "failed" if refusal else "accepted", refusal, action, json.dumps(args), expires),
        )
        self.answer(key, self.latest(key))
        # A retained hold comes before any command, so from here on we know whether we may move.
        self.in_touch = True

    def on_cancel(self, cancel: Json) -> None:
        key = str(cancel["id"])
        # The command itself may be on its way still.
        self.store.execute("INSERT OR IGNORE INTO commands (id, state) VALUES (?, 'cancelled')", (key,))
        if key == self.current:
            self.body.abort()
        latest = self.latest(key)
        self.report(key, Progress("cancelled") if latest.state == "accepted" else latest)

    def latest(self, key: str) -> Progress:
        query = "SELECT state, reason, json FROM commands LEFT JOIN found USING (id) WHERE id = ?"
        state, reason, values = self.store.execute(query, (key,)).fetchone()
        return Progress(state, reason, values and json.loads(values))

    def work(self) -> None:
        if self.body.hold(self.held) and self.unanswered_hold is not None:
            self.answer(self.unanswered_hold, Progress("finished"))
            self.unanswered_hold = None
        if self.current is not None and (progress := self.body.progress()) != self.latest(self.current):
            self.report(self.current, progress)
            self.current = self.current if progress.state in UNDER_WAY else None
        waiting = "SELECT id, action, args, expires FROM commands WHERE state = 'accepted' ORDER BY rowid"
        for key, action, args, expires in self.store.execute(waiting).fetchall():
            if expires < time.time():
                self.report(key, Progress("expired", "too late to start"))
            elif self.current is None and self.in_touch and not self.held:
                self.report(key, Progress("running"))
                self.current = key
                self.body.start(action, json.loads(args))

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
