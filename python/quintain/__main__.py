"""The `quintain` command."""

import signal
import sys

from . import _native


def main() -> None:
    # Python would only take note of Ctrl-C, and act on it when the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.command_line(["quintain", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
