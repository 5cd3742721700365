"""The amalgamation, the sources under a host's own flags, a missing cglm, and the source archive.

Usage: test_builds.py CHECKOUT CGLM_INCLUDE CC GOLDEN [TEST...]
GOLDEN is tests/platform/golden as CMake built it.
"""

import os
import platform
import shutil
import subprocess
import sys
import tarfile
import tempfile
import unittest
from pathlib import Path

CHECKOUT = Path(sys.argv[1])
CGLM, CC, GOLDEN = sys.argv[2:5]
IS_X86_64 = platform.machine() == "x86_64"


class Scratch(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="foothold builds "))
        self.addCleanup(shutil.rmtree, self.folder)

    def attempt(self, *command: object, **variables: str) -> "subprocess.CompletedProcess[str]":
        return subprocess.run(
            list(map(str, command)),
            cwd=self.folder, env={**os.environ, **variables}, text=True, capture_output=True,
        )

    def succeed(self, *command: object) -> "subprocess.CompletedProcess[str]":
        result = self.attempt(*command)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result

    def need(self, tool: str) -> None:
        if not shutil.which(tool):
            self.skipTest(f"there is no {tool}")

    def copy_checkout(self, name: str) -> Path:
        copy = self.folder / name
        for part in ("cmake", "include", "scripts", "src"):
            shutil.copytree(CHECKOUT / part, copy / part)
        for part in ("CMakeLists.txt", "LICENSE", "dev"):
            shutil.copy(CHECKOUT / part, copy)
        return copy


class Quick(Scratch):
    def test_the_amalgamation_compiles_without_a_warning(self) -> None:
        self.succeed(CHECKOUT / "dev", "amalgamate", "one file")
        self.assertEqual(sorted(os.listdir(self.folder / "one file")), ["foothold.c", "foothold.h"])
        self.succeed(CC, "-std=c11", "-fsyntax-only", "-Wall", "-Wextra", "-pedantic", "-Werror",
                     "-isystem", CGLM, "one file/foothold.c")

    def test_a_repeated_file_local_name_is_refused(self) -> None:
        copy = self.copy_checkout("copy")
        for name in ("first", "second"):
            (copy / f"src/base/{name}.c").write_text(
                "#define SAME_MACRO 1\nenum { SAME_CONSTANT };\nstatic int same_variable;\n"
                "typedef int same_type;\nstatic void same_function(void) {}\n"
            )
        result = self.attempt(copy / "dev", "amalgamate", "out")
        self.assertEqual(result.returncode, 1)
        for name in ("SAME_MACRO", "SAME_CONSTANT", "same_variable", "same_type", "same_function"):
            self.assertIn(f"{name} is defined in src/base/first.c and src/base/second.c",
                          result.stderr)

    def test_every_source_sets_its_arithmetic_before_any_system_header(self) -> None:
        sources = sorted((CHECKOUT / "src").rglob("*.c"))
        self.assertTrue(sources)
        for source in sources:
            path = source
            while path.name != "platform.h":
                lines = path.read_text(encoding="utf-8").splitlines()
                first = next(line for line in lines if line.startswith("#include"))
                self.assertIn('"', first, f"{source} must reach base/platform.h first")
                path = CHECKOUT / "src" / first.split('"')[1]

    def refusal(self, compiler: str, flag: str) -> str:
        self.need(compiler)
        result = self.attempt(compiler, flag, "-fsyntax-only", CHECKOUT / "src/base/platform.h")
        self.assertNotEqual(result.returncode, 0)
        return result.stderr

    def test_clang_is_told_to_drop_fast_math(self) -> None:
        for flag in ("-ffast-math", "-Ofast", "-ffinite-math-only"):
            self.assertIn("add -fno-fast-math", self.refusal("clang", flag))

    @unittest.skipUnless(IS_X86_64, "x87 is a part of x86")
    def test_x87_arithmetic_is_refused(self) -> None:
        self.assertIn("pass -msse2 -mfpmath=sse", self.refusal("gcc", "-mfpmath=387"))

    def test_a_missing_cglm_is_named(self) -> None:
        # git refuses https by itself here, so the test makes no connection.
        result = self.attempt(
            "cmake", "-S", CHECKOUT, "-B", "build", f"-DCMAKE_FIND_ROOT_PATH={self.folder}",
            "-DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY", CC=CC, GIT_ALLOW_PROTOCOL="file",
        )
        self.assertNotEqual(result.returncode, 0)
        for words in ("cglm's headers", "libcglm-dev", "CGLM_INCLUDE_DIR"):
            self.assertIn(words, result.stderr)
        self.assertNotIn("fatal:", result.stdout + result.stderr)

    def test_the_source_archive_holds_only_sources(self) -> None:
        copy = self.copy_checkout("c++/foothold 2.0")
        expected = {path.relative_to(copy).as_posix() for path in copy.rglob("*") if path.is_file()}
        (copy / "build").mkdir()
        (copy / "build/leftover.o").touch()
        (copy / ".git").touch()
        self.succeed("cmake", "-S", copy, "-B", copy / "out", f"-DCMAKE_C_COMPILER={CC}",
                     f"-DCGLM_INCLUDE_DIR={CGLM}", "-DFOOTHOLD_BUILD_TESTS=OFF",
                     "-DFOOTHOLD_BUILD_EXAMPLES=OFF")
        self.succeed("cmake", "--build", copy / "out", "--target", "package_source")
        with tarfile.open(next((copy / "out").glob("*.tar.gz"))) as archive:
            files = {member.name.partition("/")[2] for member in archive if member.isfile()}
        self.assertEqual(files, expected)


class Bits(Scratch):
    """Each of these compiles the whole library."""

    def expect_same_bits(self, compiler: str, *flags: str) -> None:
        self.need(compiler)
        self.succeed(CHECKOUT / "dev", "amalgamate", "foothold")
        self.succeed(compiler, *flags, "-isystem", CGLM, "-c", "foothold/foothold.c")
        sources = (CHECKOUT / "tests/platform/golden").glob("*.c")
        self.succeed(compiler, "-I.", *sources, "foothold.o", "-lm", "-o", "golden")
        result = self.succeed("./golden")
        self.assertEqual(result.stdout, self.succeed(GOLDEN).stdout)
        if "avx2" in Path("/proc/cpuinfo").read_text().split():
            self.assertIn("running on avx2", result.stderr)

    def test_gcc(self) -> None:
        self.expect_same_bits("gcc", "-O2")
        if not IS_X86_64 or not shutil.which("qemu-x86_64"):
            return
        (self.folder / "name.c").write_text(
            '#include "foothold/foothold.h"\n#include <stdio.h>\n'
            "int main(void) { return puts(fh_instruction_set()) < 0; }\n"
        )
        self.succeed("gcc", "name.c", "foothold.o", "-lm", "-o", "name")
        for processor in ("qemu64", "max,-popcnt"):
            result = self.succeed("qemu-x86_64", "-cpu", processor, "name")
            self.assertEqual(result.stdout, "sse2\n")

    def test_gcc_fast_math(self) -> None:
        self.expect_same_bits("gcc", "-O2", "-march=native", "-ffast-math")

    @unittest.skipUnless(IS_X86_64, "older versions of clang are overruled only on x86-64")
    def test_clang_contraction(self) -> None:
        self.expect_same_bits("clang", "-O1", "-march=native", "-ffp-contract=fast")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[5:])
