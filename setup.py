"""Builds the Python package's own copy of libktour, with the project's configure and make."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

SOURCE = Path(__file__).resolve().parent
NEEDED = "bench docs include jobs m4 referee src tests Makefile.am configure.ac ktour.pc.in"
BUILT = shutil.ignore_patterns("*.o", "*.lo", "*.la", ".libs", ".deps")


def run(directory: str, *command: str) -> None:
    if not shutil.which(command[0]):
        raise SystemExit(f"{command[0]} is missing; install make, autoconf, automake and libtool")
    if subprocess.run(command, cwd=directory, check=False).returncode != 0:
        raise SystemExit(f"`{' '.join(command)}` failed; its message is above")


class BuildLibrary(build_ext):  # type: ignore[misc]
    """Builds in a copy, as configure refuses a source tree that was itself built in."""

    def build_extension(self, extension: Extension) -> None:
        with tempfile.TemporaryDirectory() as copy:
            for name in NEEDED.split():
                if (SOURCE / name).is_dir():
                    shutil.copytree(SOURCE / name, Path(copy, name), ignore=BUILT)
                else:
                    shutil.copy(SOURCE / name, copy)
            run(copy, "autoreconf", "-fi")
            run(copy, "sh", "./configure", "--without-mpi", "--disable-static", "--quiet")
            run(copy, "make", f"-j{os.cpu_count() or 1}", "libktour.la")
            library = Path(self.get_ext_fullpath(extension.name))
            library.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(Path(copy, ".libs", "libktour.so"), library)


setup(
    version=re.findall(r"AC_INIT\(\[ktour\], \[(.*)\]\)", (SOURCE / "configure.ac").read_text())[0],
    # The library knows nothing of Python, so one wheel serves all versions.
    ext_modules=[Extension("ktour.libktour", [], py_limited_api=True)],
    options={"bdist_wheel": {"py_limited_api": "cp310"}},
    cmdclass={"build_ext": BuildLibrary},
)
