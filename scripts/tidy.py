"""Runs clang-tidy once on each file, in parallel. Usage: tidy.py BUILD_FOLDER FILE...

A build compiles the library several times over, and clang-tidy would check each of those.
"""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def write_first_commands(build: Path, destination: Path) -> None:
    commands = json.loads((build / "compile_commands.json").read_text())
    first = {command["file"]: command for command in reversed(commands)}
    (destination / "compile_commands.json").write_text(json.dumps(list(first.values())))


def variants(file: Path) -> list[list[str]]:
    """The options of each run. Kernels are checked over each x86 set of lanes, and their
    logic, which is the same over all of them, is analysed once."""
    if ROOT / "tests" in file.parents:
        # The analyser does not know that a failed cmocka assertion never returns.
        return [["--checks=-clang-analyzer-*", f"--extra-arg=-I{ROOT / 'include'}"]]
    if file.name.endswith("_simd.c"):
        avx2 = ["-DFH_COMPILING_AVX2", "-mavx2", "-mfma", "-mbmi", "-mbmi2"]
        others = [[f"--extra-arg={flag}" for flag in avx2], ["--extra-arg=-DFH_SIMD_NONE"]]
        return [[], *(["--checks=-clang-analyzer-*", *options] for options in others)]
    return [[]]


def passes(command: list[str]) -> bool:
    result = subprocess.run(command, text=True, capture_output=True)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def main(build: Path, files: list[Path]) -> int:
    jobs = int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", "1"))
    with tempfile.TemporaryDirectory() as database, ThreadPoolExecutor(jobs) as pool:
        write_first_commands(build, Path(database))
        commands = [
            ["clang-tidy", "--quiet", "-p", database, *options, str(file)]
            for file in files
            for options in variants(file)
        ]
        failures = list(pool.map(passes, commands)).count(False)
    print(f"clang-tidy: {failures} of {len(commands)} runs failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), [Path(name).resolve() for name in sys.argv[2:]]))
