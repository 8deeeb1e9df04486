#!/usr/bin/env python3
"""What recording costs on a real GPU: each program's own device time, alone and in the lab.

    tracing.py [RUNS [WORD]]

One build of a program runs alone and under `gpulab trace` in turn, so that both meet the same
machine. With WORD, only the cases that contain it run.
"""

import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
import support

VARIANTS = {
    "async": ["", "memory=pageable"],
    "streams": ["streams=1", "streams=8", "streams=16"],
}
COMPILERS = {"cu": ["nvcc", "-g", "-arch=native"], "c": ["nvcc", "-g", "-lOpenCL"]}


def milliseconds(command):
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return float(re.search(r"(?:GPU|device) time: +([\d.]+) ms", done.stdout)[1])


def spread(times):
    low, middle, high = statistics.quantiles(times, n=4)
    return f"{middle:.2f} ms ({low:.2f} to {high:.2f})"


def compare(name, command, runs):
    alone, recorded = [], []
    for _ in range(runs):
        alone.append(milliseconds(command))
        recorded.append(milliseconds([support.GPULAB, "trace", "--", *command]))
    change = statistics.median(recorded) / statistics.median(alone) - 1
    print(f"| `{name}` | {spread(alone)} | {spread(recorded)} | {change:+.1%} |", flush=True)


def main(runs="15", word=""):
    print("| program | alone | recorded | change |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for ending, compiler in COMPILERS.items():
            for stem, variants in VARIANTS.items():
                source = support.SRCDIR / f"kernels/host/{stem}.{ending}"
                program = Path(folder) / f"{stem}-{ending}"
                for variant in variants:
                    name = f"{source.name} {variant}".strip()
                    if word not in name:
                        continue
                    if not program.exists():
                        subprocess.run([*compiler, source, "-o", program], check=True)
                    compare(name, [program, *variant.split()], int(runs))


if __name__ == "__main__":
    main(*sys.argv[1:])
