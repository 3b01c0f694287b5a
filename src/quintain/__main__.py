"""The `quintain` command, with nothing imported before Ctrl-C can be heard."""

import sys


def start() -> int:
    try:
        from quintain.cli.app import main

        return main()
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(start())
