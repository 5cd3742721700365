"""Runs clang-tidy once on each file, in parallel. Usage: tidy.py BUILD_FOLDER FILE...

A build compiles the library several times over, and clang-tidy would check each of those.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NO_ANALYSER = "--checks=-clang-analyzer-*"
OTHER_LANES = (["-DFH_COMPILING_AVX2", "-mavx2", "-mfma", "-mbmi", "-mbmi2"], ["-DFH_SIMD_NONE"])
LANES_TEST = re.compile(r"^#\s*(el)?if.*(AVX2|SIMD_NONE)", re.MULTILINE)


def write_first_commands(build: Path, destination: Path) -> None:
    commands = json.loads((build / "compile_commands.json").read_text())
    first = {command["file"]: command for command in reversed(commands)}
    (destination / "compile_commands.json").write_text(json.dumps(list(first.values())))


def options_for(file: Path) -> list[str]:
    if ROOT / "tests" in file.parents:
        # The analyser does not know that a failed cmocka assertion never returns.
        return [NO_ANALYSER, f"--extra-arg=-I{ROOT / 'include'}"]
    if ROOT / "src" in file.parents:
        # Their conditions are checked too, and they tell the analyser what cannot happen.
        return ["--extra-arg=-DFH_ASSERTIONS"]
    return []


def runs_for_other_lanes(files: list[Path]) -> list[list[str]]:
    """A kernel's text is the same over every set of lanes, so the build's own command checks it.
    The other x86 sets differ only in base/simd/, which every kernel includes, so the shortest
    kernel is read again for each. So is any kernel that asks which set it is compiled for."""
    kernels = {file: file.read_text() for file in files if file.name.endswith("_simd.c")}
    by_length = sorted(kernels, key=lambda file: len(kernels[file]))
    chosen = by_length[:1] + [file for file in by_length[1:] if LANES_TEST.search(kernels[file])]
    return [
        [NO_ANALYSER, *options_for(file), *(f"--extra-arg={flag}" for flag in flags), str(file)]
        for file in chosen
        for flags in OTHER_LANES
    ]


def passes(command: list[str]) -> bool:
    result = subprocess.run(command, text=True, capture_output=True)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def main(build: Path, files: list[Path]) -> int:
    jobs = int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", "1"))
    with tempfile.TemporaryDirectory() as database, ThreadPoolExecutor(jobs) as pool:
        write_first_commands(build, Path(database))
        runs = [[*options_for(file), str(file)] for file in files] + runs_for_other_lanes(files)
        commands = [["clang-tidy", "--quiet", "-p", database, *run] for run in runs]
        failures = list(pool.map(passes, commands)).count(False)
    print(f"clang-tidy: {failures} of {len(commands)} runs failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), [Path(name).resolve() for name in sys.argv[2:]]))
