"""dev's set-up, on a PATH where the tools are missing and apt-get only takes notes.

Usage: test_dev.py CHECKOUT
"""

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path


class Dev(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="foothold dev "))
        self.addCleanup(shutil.rmtree, self.folder)
        self.checkout = self.folder / "checkout"
        shutil.copytree(Path(sys.argv[1]) / "scripts", self.checkout / "scripts")
        shutil.copy(Path(sys.argv[1]) / "dev", self.checkout)
        self.bin = self.folder / "bin"
        self.bin.mkdir()
        for tool in ("bash", "cat", "dirname", "env", "getconf", "mkdir", "readlink", "rm"):
            (self.bin / tool).symlink_to(str(shutil.which(tool)))
        self.fake("id", "echo 1000")

    def fake(self, tool: str, script: str) -> None:
        (self.bin / tool).write_text(f"#!/bin/sh\n{script}\n")
        (self.bin / tool).chmod(0o755)

    def dev(self, *arguments: str) -> "subprocess.CompletedProcess[str]":
        return subprocess.run(
            [self.checkout / "dev", *arguments],
            cwd=self.folder, env={"PATH": str(self.bin)}, text=True, capture_output=True,
        )

    def test_names_what_is_missing_where_there_is_no_apt(self) -> None:
        result = self.dev("walk")
        self.assertEqual(result.returncode, 1)
        self.assertIn("missing packages: cmake make gcc libc6-dev libcglm-dev\n", result.stderr)

    def test_gives_the_command_where_there_is_no_sudo(self) -> None:
        self.fake("apt-get", "exit 99")
        self.assertIn("as root first: apt-get install cmake", self.dev("walk").stderr)

    def test_installs_only_what_is_missing_through_sudo(self) -> None:
        self.fake("make", "")
        self.fake("sudo", 'echo "sudo"; exec "$@"')
        self.fake("apt-get", 'echo "apt-get $*"; exit 100')
        result = self.dev("test")
        self.assertRegex(result.stderr, r"sudo\napt-get .* install .* cmake gcc .*libcmocka-dev")
        self.assertIn("could not install", result.stderr)
        self.assertEqual((result.returncode, result.stdout), (1, ""))

    def test_runs_the_program_in_the_callers_directory_with_its_arguments(self) -> None:
        for tool in ("cc", "c++", "make"):
            self.fake(tool, "cat")
        self.fake("survey", 'echo "$PWD|$1|$2"; exit 3')
        self.fake("cmake", 'echo noise; [ "$1" = -S ] || exit 0; mkdir -p "$4/bin"; '
                  f'{shutil.which("cp")} "{self.bin}/survey" "$4/bin"')
        result = self.dev("survey", "my level.obj", "--z-up")
        self.assertEqual(result.stdout, f"{self.folder.resolve()}|my level.obj|--z-up\n")
        self.assertEqual(result.returncode, 3)

    def test_refuses_an_unknown_command(self) -> None:
        result = self.dev("wlak")
        self.assertEqual(result.returncode, 2)
        self.assertIn("no command 'wlak'", result.stderr)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
