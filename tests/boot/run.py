"""Boots the package twice: to follow docs/setup.md and take an order, and to upgrade from the first release."""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from machine import Machine

MENU = Path(__file__).with_name("menu.csv").resolve()
COLOUR = "#27527a"
SETTINGS = "/etc/understudy/kiosk.toml"
MODELS = "/var/lib/understudy-models"
STATE = "mosquitto_sub -t understudy/kiosk/state -C 1 -W 5"
EXPORT = f"sudo -u understudy understudy export --device {SETTINGS}"


def fill_stick(understudy, package, work, stick):
    """Both packages, a menu, a recording, and the models as the first release fetched them."""
    models, old = stick / "models", stick.with_name("old")
    shutil.copytree(work / "models", models)
    for file, name in (package, "understudy.deb"), (work / "released.deb", "released.deb"), (MENU, "menu.csv"):
        shutil.copy(file, stick / name)
    words = "I would like a carrot cake, please."
    subprocess.run(["espeak-ng", "-v", "en-us", "-s", "150", "-w", stick / "order.wav", words], check=True)
    # Each build embeds its examples here, which the emulator would take an hour over.
    subprocess.run(["dpkg-deb", "--extract", work / "released.deb", old], check=True)
    packaged = [shutil.move(folder, models) for folder in (old / "usr/lib/understudy/models").iterdir()]
    for program in old / "usr/bin/understudy", understudy:
        chat = [program, "chat", "--json", "--scenario", "counter", "--menu", MENU]
        subprocess.run(chat, env=os.environ | {"UNDERSTUDY_MODELS": str(models)}, input=b"", check=True)
    for folder in packaged:
        shutil.rmtree(folder)
    subprocess.run(["/usr/sbin/mke2fs", "-q", "-F", "-t", "ext4", "-d", stick, work / "stick.img", "1G"], check=True)


def install(machine, package, **settings):
    machine.power_on()
    machine.run("sudo mount -o ro /dev/vdb /mnt")
    machine.run(f"sudo apt install --yes /mnt/{package}")
    machine.run("sudo cp /mnt/menu.csv /etc/understudy/")
    settings |= {"menu": "menu.csv", "title": "The Corner Table", "currency": "EUR", "colour": COLOUR}
    edits = ";".join(f's/^(# )?{key} = .*/{key} = "{value}"/' for key, value in settings.items())
    machine.run(f"sudo sed -i -E '{edits}' {SETTINGS}")
    machine.run(f"sudo cp -r /mnt/models/. {MODELS}/ && sudo chown -R understudy: {MODELS}")


def state(machine):
    return json.loads(machine.run(STATE))


def wait_for_state(machine, words):
    machine.wait_until(f"{STATE} 2>&1 | grep -q '{words}'")


def wait_for_page(machine, name):
    for _ in range(150):
        if len(machine.find_colour(COLOUR)) > 50:
            machine.run("sleep 2")
            return machine.photograph(name)
        machine.run("sleep 2")
    raise AssertionError(machine.run("journalctl --unit understudy-screen"))


def wait_for_voice(machine):
    for _ in range(120):
        if any((machine.folder / "speaker.wav").read_bytes()[44:]):
            return
        machine.run("sleep 1")
    raise AssertionError(f"the speaker is silent: {state(machine)['health']}")


def set_up(machine):
    """The steps of docs/setup.md, in their order."""
    install(machine, "understudy.deb", microphone="plughw:CARD=Loopback,DEV=1")
    assert machine.run("sudo fgconsole") == "1", "the owner has lost the terminal"
    machine.run("sudo systemctl stop understudy")
    # The variable is not in the manual. It lets these two find the embeddings.
    machine.run(f"UNDERSTUDY_MODELS={MODELS} understudy check --device {SETTINGS}")

    machine.run("echo options snd-aloop index=1 | sudo tee /etc/modprobe.d/microphone.conf")
    machine.run("sudo modprobe snd-aloop; echo snd-aloop | sudo tee -a /etc/modules")
    machine.run("(while sudo aplay -q -D plughw:Loopback,0 /mnt/order.wav; do :; done) & speaker=$!")
    doctor = f"understudy doctor --device {SETTINGS}"
    report = machine.run(f"sudo -u understudy UNDERSTUDY_MODELS={MODELS} {doctor}", may_fail=True)
    machine.run("kill $speaker")
    print(report)
    failures = [line for line in report.splitlines() if line.startswith("FAIL")]
    assert "ok    speaker" in report and all("too slow" in line or " clock " in line for line in failures), report
    machine.run("sudo systemctl start --no-block understudy")

    machine.run("sudo sed -i 's/^CONSOLE_FLAGS=.*/CONSOLE_FLAGS=--listen 0.0.0.0:8081/' /etc/understudy/services.env")
    machine.run("sudo systemctl restart understudy-console")
    token = machine.run("sudo cat /var/lib/understudy-console/token")
    machine.wait_until("curl --silent --output /dev/null 127.0.0.1:8081")
    tablet = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
    assert b"Kitchen" in tablet.open(f"http://127.0.0.1:{machine.console_port}/?token={token}", timeout=600).read()

    machine.run("echo PRINTER_FLAGS=tickets=tcp://127.0.0.1:9100 | sudo tee -a /etc/understudy/services.env")
    machine.run("sudo systemctl restart understudy-printer understudy-till")
    machine.wait_until("mosquitto_sub -t understudy/tickets/status -C 1 -W 5 2>&1 | grep -q true")

    machine.run("echo WLR_RENDERER=pixman | sudo tee -a /etc/understudy/services.env")
    notices = "/usr/share/doc/understudy/licences.txt.gz /usr/lib/understudy/models/*/ThirdPartyNotices.txt"
    machine.run(f"ls {notices} && zgrep -q whisper.cpp/LICENSE {notices.split()[0]}")
    machine.shut_down()


def set_up_and_serve(machine):
    set_up(machine)
    machine.power_on()
    machine.run("sudo mount -o ro /dev/vdb /mnt")
    wait_for_state(machine, "listening.:.ready")
    wait_for_page(machine, "welcome")
    machine.run("systemctl is-active understudy understudy-console understudy-printer understudy-screen")
    assert "understudy" not in machine.run("systemctl --failed")

    machine.run("sudo aplay -q -D plughw:Loopback,0 /mnt/order.wav")
    wait_for_state(machine, "said.:[^]]*carrot cake")
    machine.run("sleep 3")
    machine.photograph("read-back")
    machine.tap(0.2, 0.5)
    wait_for_state(machine, "open_orders.:.{")
    wait_for_voice(machine)
    outlast_a_power_cut(machine)


def outlast_a_power_cut(machine):
    before = state(machine)
    assert [line["item"] for line in before["open_orders"][0]["lines"]] == ["carrot cake"], before
    for key, terminal in ("f2", 2), ("f7", 7):
        machine.press("ctrl", "alt", key)
        machine.wait_until(f"sudo fgconsole | grep -q {terminal}")
    machine.run("sudo sed -i /snd-aloop/d /etc/modules; sync /etc /etc/modules")
    machine.cut_the_power()

    # It comes back with no sound card, and its microphone is plugged in late.
    machine.power_on(has_sound=False)
    wait_for_state(machine, "microphone.:.away")
    after = state(machine)
    assert after["open_orders"][0]["lines"] == before["open_orders"][0]["lines"], after
    machine.run("sudo systemctl stop understudy-screen; sudo modprobe snd-aloop")
    wait_for_state(machine, "microphone.:.ok")
    assert "carrot cake" in machine.run(EXPORT)


def upgrade(machine):
    install(machine, "released.deb", microphone="none", speaker="none")
    machine.run("sudo systemctl disable --now understudy-screen; sudo systemctl restart understudy")
    for message in {"say": "Two lemon tarts, please."}, {"choose": 0}, {"say": "Yes."}, {"choose": 0}:
        machine.run(f"mosquitto_pub -q 1 -t understudy/kiosk/input -m '{json.dumps(message)}'")
    wait_for_state(machine, "open_orders.:.{")
    kept = "sudo sha256sum /etc/understudy/* /var/lib/understudy-console/token /var/lib/understudy-models/*-*/*"
    before, files = state(machine), machine.run(kept)

    # With nobody to answer, any question about the settings would fail it.
    machine.run("sudo apt install --yes /mnt/understudy.deb </dev/null")
    wait_for_state(machine, "tabs")
    after = state(machine)
    assert machine.run("understudy --version") != "understudy 0.1.0"
    assert machine.run(kept) == files
    assert machine.run("systemctl is-enabled understudy-screen", may_fail=True) == "disabled"
    assert after["title"] == "The Corner Table" and after["view"]["currency"] == "EUR", after
    assert [order["id"] for order in after["open_orders"]] == [order["id"] for order in before["open_orders"]], after
    assert "lemon tart" in machine.run(EXPORT)


def play(story, work, folder):
    machine = Machine(work, folder / story.__name__)
    try:
        story(machine)
    finally:
        machine.cut_the_power()
    print(f"{story.__name__} passed")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in "understudy", "package", "work":
        parser.add_argument(name, type=lambda text: Path(text).resolve())
    parser.add_argument("--only", choices=["set_up_and_serve", "upgrade"])
    flags = parser.parse_args()
    stories = [story for story in (set_up_and_serve, upgrade) if flags.only in (None, story.__name__)]
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        fill_stick(flags.understudy, flags.package, flags.work, Path(folder, "stick"))
        list(pool.map(lambda story: play(story, flags.work, Path(folder)), stories))
    print(f"The screenshots are in {flags.work}")


if __name__ == "__main__":
    main()
