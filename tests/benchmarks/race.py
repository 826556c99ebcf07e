"""Timing Covey beside its peers in one run."""

import subprocess
import sys
import time
from dataclasses import dataclass

CASES = {}


def case(function):
    """Register a benchmark: a function that yields or returns `Result`s."""
    CASES[f"{function.__module__.rpartition('.')[2]}.{function.__name__}"] = function
    return function


@dataclass
class Result:
    work: str
    measured: str
    goal: str = ""
    met: bool = True

    def __str__(self):
        verdict = "" if self.met else " (missed)"
        return f"| {self.work} | {self.measured} | {self.goal}{verdict} |"


def best_time(work, repeats=3, budget=4.0):
    """The least seconds of up to `repeats` calls, stopping past `budget`, and the last answer."""
    times = []
    while len(times) < repeats and sum(times) < budget:
        start = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - start)
    return min(times), answer


def race(work, ours, peers, agree, goal):
    """Time `ours` against the fastest of `peers`, a dict of callables by name.

    `agree(our_answer, peer_answer)` must hold. Covey runs once untimed, to load its kernels;
    warm any peer that compiles before calling this.
    """
    ours()
    seconds, answer = best_time(ours, repeats=5)
    timed = {name: best_time(peer) for name, peer in peers.items()}
    fastest = min(timed, key=lambda name: timed[name][0])
    peer_seconds, peer_answer = timed[fastest]
    same = bool(agree(answer, peer_answer))
    ratio = peer_seconds / seconds
    measured = f"{seconds:.3g} s; {fastest} {peer_seconds:.3g} s; **{ratio:.1f}×**"
    return Result(
        work, measured + ("" if same else "; ANSWERS DIFFER"), f"{goal:g}×", same and ratio >= goal
    )


def in_fresh_process(code):
    """Run Python code in a new process. Gives its seconds, peak memory in MB and printed text."""
    # VmHWM starts afresh in a new program, where ru_maxrss inherits the parent's peak.
    peak = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-c", f"{code}\n{peak}"], check=True, stdout=subprocess.PIPE, text=True
    )
    printed, _, kilobytes = done.stdout.rstrip().rpartition("\n")
    return time.perf_counter() - start, int(kilobytes) * 1024 / 1e6, printed
