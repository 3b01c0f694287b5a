"""Whether the chart library can run. It reserves gigabytes of addresses, and without them it ends the process."""

import subprocess
import sys
from functools import cache

_TRIAL = "import vl_convert; vl_convert.vegalite_to_svg({'mark': 'point', 'data': {'values': []}})"


@cache
def why_no_pictures() -> str:
    """Nothing, unless this process has a limit on addresses and another one under that limit cannot draw."""
    if sys.platform == "win32":
        return ""
    import resource

    limit, _ = resource.getrlimit(resource.RLIMIT_AS)
    if limit == resource.RLIM_INFINITY:
        return ""
    if not subprocess.run([sys.executable, "-P", "-c", _TRIAL], capture_output=True, check=False).returncode:
        return ""
    return (
        f"Charts cannot be drawn under this limit of {limit / 1e9:.1f} GB on virtual memory: the chart library "
        "reserves more addresses than that, though it uses few. Raise the limit, as with `ulimit -v unlimited`."
    )
