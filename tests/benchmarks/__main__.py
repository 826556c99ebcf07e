"""Run the benchmarks whose names contain any of the given words, or all of them.

uv run --group benchmarks python -m tests.benchmarks [WORD ...]
"""

import importlib
import pkgutil
import sys
from pathlib import Path

from tests.benchmarks.race import CASES, Result


def main(words):
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if module.name.startswith("bench_"):
            importlib.import_module(f"tests.benchmarks.{module.name}")
    print("| Work | Measured | Goal |\n|---|---|---|")
    missed = False
    for name, benchmark in CASES.items():
        if not words or any(word in name for word in words):
            results = benchmark()
            for result in [results] if isinstance(results, Result) else results:
                print(result, flush=True)
                missed |= not result.met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
