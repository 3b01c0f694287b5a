"""A command, as it can be pasted into this system's shell."""

import re
import shlex
import sys


def command_line(*words: str) -> str:
    quote = _for_windows if sys.platform == "win32" else shlex.quote
    return " ".join(map(quote, ["quintain", *words]))


def _for_windows(word: str) -> str:
    r"""subprocess.list2cmdline will not do: it leaves bare the signs that cmd and PowerShell act on.

    >>> print(*map(_for_windows, ["C:\\packs", "8d10cs>=8", 'a "b" c', ""]))
    C:\packs "8d10cs>=8" "a ""b"" c" ""
    """
    return word if re.fullmatch(r"[\w./:\\=+-]+", word) else '"{}"'.format(word.replace('"', '""'))
