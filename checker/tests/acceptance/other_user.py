"""Whether the built checker works for another user than root, which depends on where it and its toolchain lie."""

import re
import shutil
import subprocess
from pathlib import Path

from under_test import MEMLINGS

CHECKER = Path(MEMLINGS).resolve()
DROP_ROOT = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]


def toolchain_files() -> list[str]:
    """The compilers, headers and libraries that the checker was built with, whatever `PATH` holds."""
    configuration = (CHECKER.parent / "build_configuration.cpp").read_text()
    tools = re.findall(r'\.(?:nvcc|host_compiler|cuda_include_dir|doctest_include_dir) = R"path\((.*)\)path"', configuration)
    assert len(tools) == 4, configuration
    return tools + re.findall(r"=> (/.*) \(0x", subprocess.check_output(["ldd", CHECKER], text=True))


def can_read_toolchain(wrapper: list[str], *more: Path) -> bool:
    """A shell reads them, since `setpriv` still has root's powers while it starts a program."""
    script = 'for file; do test -r "$file" || exit; done'
    command = [*wrapper, "/bin/sh", "-c", script, "sh", *toolchain_files(), *map(str, more)]
    return bool(shutil.which(command[0])) and subprocess.run(command, capture_output=True, check=False).returncode == 0
