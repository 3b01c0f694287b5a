"""A command, as it can be pasted into this system's shell."""

import shlex
import subprocess
import sys


def command_line(*words: str) -> str:
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return join(["quintain", *words])
