"""Checks what the shared library exports and imports.

Usage: check_symbols.py NM LIBRARY HEADERS ASSERTIONS
ASSERTIONS is 1 for a build with FOOTHOLD_ASSERTIONS, and 0 for an ordinary one.
"""

import re
import subprocess
import sys
import unittest
from pathlib import Path

NM, LIBRARY, HEADERS, ASSERTIONS = sys.argv[1:]

# Memory, text for error messages, and exact functions: no I/O, threads, abort or inexact maths.
ALLOWED_IMPORT = re.compile(
    r"malloc|calloc|aligned_alloc|posix_memalign|free|madvise|mem(cpy|move|set|cmp)|bcmp|"
    r"v?snprintf|strlen|(sqrt|fabs|copysign)f?|_.*"
)
# Reserved names belong to the compiler and its runtime, but abort and I/O have some too.
RESERVED_ABORT_OR_IO = re.compile(r"_+(assert.*|[Ee]xit|IO_.*|v?[fd]?printf_chk)")
# A failed assertion prints one line and aborts.
ASSERTION_IMPORTS = {"abort", "stderr", "fprintf", "__fprintf_chk"}


def symbols(selection: str) -> set[str]:
    listing = subprocess.check_output([NM, "--dynamic", selection, LIBRARY], text=True)
    return {line.split()[-1].split("@")[0] for line in listing.splitlines()}


def is_allowed(name: str) -> bool:
    return bool(ALLOWED_IMPORT.fullmatch(name)) and not RESERVED_ABORT_OR_IO.fullmatch(name)


def declared_functions() -> set[str]:
    """Found by their place and not by FH_API, so that a forgotten FH_API is noticed."""
    text = "".join(header.read_text() for header in Path(HEADERS).glob("*.h"))
    return set(re.findall(r"^(?!static|typedef)\w[\w *]*\b(fh_\w+)\(", text, re.MULTILINE))


class Symbols(unittest.TestCase):
    def test_exports_exactly_the_public_functions(self) -> None:
        self.assertEqual(symbols("--defined-only") - {"_init", "_fini"}, declared_functions())

    def test_imports_nothing_unexpected(self) -> None:
        imports = symbols("--undefined-only")
        if ASSERTIONS == "1":
            self.assertIn("abort", imports)
            imports -= ASSERTION_IMPORTS
        self.assertEqual({name for name in imports if not is_allowed(name)}, set())


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
