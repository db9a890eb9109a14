"""A Debian machine under QEMU, with a screen, a pointer, a sound card, a stick of files and no way out to a network."""

import json
import re
import socket
import subprocess
import time

PATIENCE_SECONDS = 1800


def connect(path):
    link = socket.socket(socket.AF_UNIX)
    deadline = time.monotonic() + 30
    while link.connect_ex(str(path)) and time.monotonic() < deadline:
        time.sleep(0.1)
    link.settimeout(PATIENCE_SECONDS)
    return link


class Machine:
    def __init__(self, work, folder):
        self.work, self.folder, self.qemu = work, folder, None
        folder.mkdir()
        disk = ["-f", "qcow2", "-F", "raw", "-b", work / "debian.img", folder / "disk.qcow2"]
        subprocess.run(["qemu-img", "create", "-q", *disk], check=True)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.console_port = probe.getsockname()[1]

    def power_on(self, has_sound=True):
        # Its clock counts instructions, so its time-outs hold however slowly this computer emulates it.
        flags = f"""-accel tcg -icount shift=0 -rtc clock=vm -cpu max -m 2048 -no-reboot -display none
            -kernel {self.work}/vmlinuz -initrd {self.work}/initrd.img
            -drive file=disk.qcow2,if=virtio -drive file={self.work}/stick.img,if=virtio,format=raw,readonly=on
            -vga none -device virtio-vga,xres=800,yres=480 -device virtio-tablet-pci
            -nic user,model=virtio-net-pci,restrict=on,hostfwd=tcp:127.0.0.1:{self.console_port}-:8081
            -serial unix:serial,server=on -qmp unix:qmp,server=on,wait=off"""
        sound = "-audiodev wav,id=out,path=speaker.wav -device intel-hda -device hda-output,audiodev=out" * has_sound
        kernel = "root=/dev/vda console=ttyS0 net.ifnames=0 mitigations=off quiet"
        command = ["qemu-system-x86_64", *flags.split(), *sound.split(), "-append", kernel]
        self.qemu = subprocess.Popen(command, cwd=self.folder)
        self.attach()
        self.read_until("login: ")
        self.serial.sendall(b"owner\n")
        self.read_until("Password: ")
        self.serial.sendall(b"owner\n")
        self.read_until(r"owner@kiosk:~\$ ")
        self.run(
            "stty -echo cols 500; PS1= PS2=; bind 'set enable-bracketed-paste off'; export TERM=dumb SYSTEMD_PAGER="
        )

    def attach(self):
        self.serial, self.qmp = connect(self.folder / "serial"), connect(self.folder / "qmp").makefile("rw")
        self.ask("qmp_capabilities")

    def cut_the_power(self):
        if self.qemu:
            self.qemu.kill()
            self.qemu.wait()

    def shut_down(self):
        self.serial.sendall(b"sudo reboot\n")
        while self.serial.recv(4096):
            pass
        self.qemu.wait()

    def read_until(self, pattern):
        text = b""
        while not (found := re.search(f"(?s)(.*){pattern}", text.decode(errors="replace").replace("\r", ""))):
            more = self.serial.recv(65536)
            assert more, f"the machine went off while {pattern!r} was awaited, after {text}"
            text += more
        return found

    def run(self, command, may_fail=False):
        """Types a command as the owner, and gives what it printed."""
        print(f"{time.strftime('%T')} {self.folder.name}$ {command}", flush=True)
        self.serial.sendall(f"{command}; echo ENDED:$?:\n".encode())
        output, status = self.read_until(r"ENDED:(\d+):").groups()
        assert may_fail or status == "0", output
        return output.strip()

    def wait_until(self, command):
        return self.run(f"timeout 300 bash -c 'until eval \"$0\"; do sleep 1; done' {json.dumps(command)}")

    def ask(self, command, **arguments):
        print(json.dumps({"execute": command, "arguments": arguments}), file=self.qmp, flush=True)
        while "return" not in (answer := json.loads(self.qmp.readline())):
            assert "error" not in answer, answer

    def press(self, *keys):
        self.ask("send-key", keys=[{"type": "qcode", "data": key} for key in keys])

    def tap(self, across, down):
        """Each is a share of the screen."""
        moves = [{"type": "abs", "data": {"axis": a, "value": int(v * 32767)}} for a, v in (("x", across), ("y", down))]
        self.ask("input-send-event", events=moves)
        for is_down in True, False:
            self.run("sleep 0.1")
            self.ask("input-send-event", events=[{"type": "btn", "data": {"button": "left", "down": is_down}}])

    def find_colour(self, colour):
        """Where the screen has it, as shares across and down."""
        self.ask("screendump", filename="screen.ppm")
        _, size, _, pixels = (self.folder / "screen.ppm").read_bytes().split(b"\n", 3)
        width, height = map(int, size.split())
        wanted = bytes.fromhex(colour.lstrip("#"))
        places = [at for at in range(width * height) if pixels[3 * at : 3 * at + 3] == wanted]
        return [(at % width / width, at // width / height) for at in places]

    def photograph(self, name):
        self.ask("screendump", filename=str(self.work / f"{name}.png"), format="png")
