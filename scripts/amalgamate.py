"""Writes the library as one foothold.c and one foothold.h. Usage: amalgamate.py DIR

CMake compiles each *_simd.c a second time for AVX2. In one file, that second reading must define
no name again. So it keeps only what differs from the first, and whatever uses that, and puts avx2_
before their names. All else, such as the structs of a mesh, is shared.
"""

import re
import subprocess
import sys
from pathlib import Path
from typing import Dict, Iterable, List, Set

from c_source import Item, Macros, code_of, items_of, renamed

ROOT = Path(__file__).resolve().parent.parent
PREFIX = "avx2_"
INCLUDE = re.compile(r'#include (?:"(.*)"|<(foothold/.*)>)')
CONDITIONALS = ("#if", "#el", "#endif")

PREAMBLE = """
/* AVX2 is chosen at run time, unless FH_SIMD_BASELINE or FH_SIMD_NONE is defined. Two compilers
 * need a flag for it, and then -DFH_WITH_AVX2: MinGW's GCC -Wa,-muse-unaligned-vector-move, and
 * clang-cl /arch:AVX2. */
#if (defined(__x86_64__) || defined(_M_X64)) && !defined(_M_ARM64EC) && !defined(FH_WITH_AVX2) && \\
    !defined(FH_SIMD_BASELINE) && !defined(FH_SIMD_NONE) &&                                       \\
    !(defined(__MINGW32__) && !defined(__clang__)) && !(defined(_MSC_VER) && defined(__clang__))
#define FH_WITH_AVX2
#endif

#if !defined(FH_BUILDING)
#define FH_BUILDING
#endif

/* The headers' inline functions are now in the main file, where clang reports the unused ones. */
#if defined(__clang__)
#pragma clang diagnostic ignored "-Wunused-function"
#endif
"""

BEGIN_AVX2 = """

/* ==== The kernels again, for AVX2 ==== */

#if defined(FH_WITH_AVX2)
#include <immintrin.h>

#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx2,fma,bmi,bmi2,popcnt"))), \\
                             apply_to = function)
#elif defined(__GNUC__)
#pragma GCC push_options
#pragma GCC target("avx2,fma,bmi,bmi2,popcnt")
#endif
"""

END_AVX2 = """

#if defined(__clang__)
#pragma clang attribute pop
#elif defined(__GNUC__)
#pragma GCC pop_options
#endif
#endif
"""


def library_sources() -> List[Path]:
    listing = subprocess.check_output(["cmake", "-P", ROOT / "cmake/sources.cmake"], text=True)
    return [Path(line) for line in listing.splitlines()]


def settle_conditions(source: str, avx2: bool) -> str:
    """Takes out the include guard, and the side of each FH_COMPILING_AVX2 that does not apply."""
    source = re.sub(r"#ifndef (\w+_H)\n#define \1\n(.*)#endif\n$", r"\2", source, flags=re.DOTALL)
    kept = []
    taken = []  # for each open #if, whether its lines count, or None if the compiler decides
    for line in source.splitlines(keepends=True):
        if line.startswith("#if"):
            taken.append(avx2 if line.strip() == "#if defined(FH_COMPILING_AVX2)" else None)
        is_settled = line.startswith(CONDITIONALS) and taken[-1] is not None
        is_unsettled = line.startswith(CONDITIONALS) and not is_settled
        if is_unsettled and "FH_COMPILING_AVX2" in line or is_settled and line.startswith("#elif"):
            raise SystemExit(f"only a plain #if and #else may test FH_COMPILING_AVX2: {line}")
        if not is_settled and False not in taken:
            kept.append(line)
        if line.startswith("#else") and is_settled:
            taken[-1] = not taken[-1]
        elif line.startswith("#endif"):
            taken.pop()
    return "".join(kept)


def read_sources(paths: Iterable[Path], avx2: bool) -> List[Item]:
    """The items of the files and of the private headers that they include, each file once."""
    items: List[Item] = []
    seen: Set[Path] = set()
    macros: Macros = {}

    def read(path: Path) -> None:
        if path in seen:
            return
        seen.add(path)
        name = path.relative_to(ROOT).as_posix()
        source = settle_conditions(path.read_text(encoding="utf-8"), avx2)
        lead = f"\n\n/* ==== {name} ==== */\n\n"
        for item in items_of(name, source, macros):
            include = INCLUDE.match(item.text)
            if not include:
                item.lead = lead + item.lead.lstrip() if lead else item.lead
                items.append(item)
                lead = ""
                continue
            lead += item.lead.lstrip() if lead else ""
            if include[1]:
                read(ROOT / "src" / include[1])

    for path in paths:
        read(path)
    return items


def refuse_repeated_names(items: List[Item]) -> None:
    """The files in base/simd/ are alternatives, so they alone may define the same names."""
    homes: Dict[str, Set[str]] = {}
    for item in items:
        for name in item.names:
            is_forward = re.fullmatch(r"typedef struct (\w+) \1;", item.text)
            if not is_forward:
                homes.setdefault(name, set()).add(re.sub(r"(?<=/simd/).*", "", item.file))
    repeats = [
        f"{name} is defined in {' and '.join(sorted(files))}"
        for name, files in sorted(homes.items())
        if len(files) > 1
    ]
    if repeats:
        raise SystemExit("\n".join(repeats + ["One file cannot hold both: rename one of them."]))


def avx2_text(items: List[Item], baseline: List[Item]) -> str:
    """What the AVX2 reading must define for itself."""
    shared = {(item.file, item.text) for item in baseline}

    def differs(item: Item) -> bool:
        is_kernel_helper = item.file.endswith(".c") and "static" in code_of(item.text)[:2]
        return (item.file, item.text) not in shared or (is_kernel_helper and item.text[-1] == "}")

    names = {name for item in items if differs(item) for name in item.names}

    def is_own(item: Item) -> bool:
        return differs(item) or renamed(item.text, names, PREFIX) != item.text

    while True:
        undecided = (item for item in items if item.names - names)
        more = {name for item in undecided if is_own(item) for name in item.names}
        if not more:
            break
        names |= more
    text = "".join(
        ("\n" if item.is_directive else "\n\n") + renamed(item.text, names, PREFIX)
        for item in items
        if is_own(item) or item.text.startswith(CONDITIONALS)
    )
    empty_conditional = re.compile(r"\n#if.*(\n#el.*)*\n#endif.*")
    while empty_conditional.search(text):
        text = empty_conditional.sub("", text)
    return text


def public_header(name: str, seen: Set[str]) -> str:
    if name in seen:
        return ""
    seen.add(name)
    source = (ROOT / "include" / name).read_text(encoding="utf-8")
    return INCLUDE.sub(lambda include: public_header(include[2], seen), source)


def amalgamate(folder: Path) -> None:
    sources = library_sources()
    baseline = read_sources([ROOT / "src/base/platform.h", *sources], avx2=False)
    refuse_repeated_names(baseline)
    kernels = read_sources((path for path in sources if path.name.endswith("_simd.c")), avx2=True)

    def text_of(items: Iterable[Item]) -> str:
        return "".join(item.lead + item.text for item in items)

    # platform.h comes before any system header.
    platform = sum(item.file == "src/base/platform.h" for item in baseline)
    licence = (ROOT / "LICENSE").read_text(encoding="utf-8")
    notice = f"/* Generated by foothold's ./dev amalgamate.\n\n{licence}*/\n"
    files = {
        "foothold.h": notice + "\n" + public_header("foothold/foothold.h", set()),
        "foothold.c": notice + PREAMBLE + text_of(baseline[:platform])
        + '\n\n#include "foothold.h"' + text_of(baseline[platform:])
        + BEGIN_AVX2 + avx2_text(kernels, baseline) + END_AVX2,
    }
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8")
    except OSError as error:
        raise SystemExit(f"cannot write to {folder}: {error.strerror}") from error


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    amalgamate(Path(sys.argv[1]))
