"""The Debian package in dist/, freshly unpacked, timed by watching its window on a virtual screen.

It needs Xvfb and xdotool.
"""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from tests.benchmarks.race import Result, case

DIST = Path(__file__).parents[2] / "dist"
WIDTH, HEIGHT = 1440, 900
STATUS_WIDTH, STATUS_HEIGHT = 300, 22
BUTTON = (56, WIDTH - 210)  # a blue pixel of Find groups
SAMPLES = ("penguins.csv", "wine.csv", "comments.csv")


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def virtual_screen(folder):
    """Gives its name, and its pixels as they change."""
    options = ("-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-fbdir", folder)
    with running("Xvfb", *options, "-nocursor", stdout=subprocess.PIPE, text=True) as server:
        name = f":{server.stdout.readline().strip()}"
        dump = np.memmap(folder / "Xvfb_screen0", np.uint8, "r")
        yield name, dump[-WIDTH * HEIGHT * 4 :].reshape(HEIGHT, WIDTH, 4)[..., :3]


def last_change(pixels, quiet):
    """When the pixels last changed before they stayed the same for `quiet` seconds."""
    seen, changed = pixels.copy(), time.perf_counter()
    while time.perf_counter() - changed < quiet:
        time.sleep(0.01)
        if not np.array_equal(seen, pixels):
            seen, changed = pixels.copy(), time.perf_counter()
    return changed


def xdotool(words, environment):
    subprocess.run(["xdotool", *words.split()], env=environment, check=True)


def first_use(program, sample, folder):
    """Seconds until the window is drawn, and from the press of Find groups to its status line."""
    with virtual_screen(folder) as (display, pixels):
        environment = {"HOME": str(folder), "DISPLAY": display, "PATH": os.defpath}
        began = time.perf_counter()
        with running(program, sample, env=environment) as covey:
            while not pixels[HEIGHT // 2, WIDTH // 2].any():
                assert covey.poll() is None
                time.sleep(0.005)
            drawn = time.perf_counter() - began
            bottom = np.flatnonzero(pixels[:, WIDTH // 2].any(axis=1))[-1]
            status = pixels[bottom - STATUS_HEIGHT : bottom, :STATUS_WIDTH]
            while np.ptp(pixels[BUTTON]) < 100:  # grey until the file is open
                assert covey.poll() is None
                time.sleep(0.01)
            xdotool("search --onlyvisible --name Covey windowfocus", environment)
            time.sleep(0.5)  # a quick user's hand on its way to the button
            before, pressed = status.copy(), time.perf_counter()
            xdotool("key space", environment)
            done = last_change(status, quiet=3) - pressed
            assert not np.array_equal(before, status), "the button was not pressed"
            return drawn, done


@case
def first_click():
    packages = sorted(DIST.glob("covey_*.deb"))
    if not (packages and shutil.which("Xvfb") and shutil.which("xdotool")):
        yield Result("Installed program", "skipped: needs `packaging/build`, Xvfb and xdotool")
        return
    size = packages[-1].stat().st_size / 1e6
    yield Result("Size of the .deb", f"{size:.0f} MB", "320 MB", size <= 320)
    with TemporaryDirectory() as scratch:
        root = Path(scratch)
        subprocess.run(["dpkg-deb", "--extract", packages[-1], root], check=True)
        for name in SAMPLES:
            home = root / name
            home.mkdir()
            sample = root / "usr/lib/covey/_internal/covey_resources/samples" / name
            drawn, done = first_use(root / "usr/bin/covey", sample, home)
            yield Result(f"Window up, given {name}", f"{drawn:.2f} s", "1.5 s", drawn <= 1.5)
            yield Result(f"First Find groups on {name}", f"{done:.2f} s", "1 s", done <= 1)
