"""The `tickpit` command, which is also `python -m tickpit`."""

import os
import signal
import sys

from . import _native

# The command starts itself again for each program that it runs, and for a load test's server.
# Those starts skip `site`, and import nothing from the working folder, where a hand-in may have a
# `signal.py`.
_START_AGAIN = """import sys
package = sys.modules["tickpit"] = type(sys)("tickpit")
package.__path__ = [sys.argv.pop(1)]
from tickpit.__main__ import main
main()"""


def main() -> None:
    _start_as_a_binary_does()
    again = ["-I", "-S", "-c", _START_AGAIN, os.path.dirname(os.path.abspath(__file__))]
    _native.run_command(sys.argv[1:], sys.executable, again)


def _start_as_a_binary_does() -> None:
    # Python's handler only sets a flag, which nothing would look at.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Python ignores this, and the programs that the command runs would inherit that.
    if sys.platform != "win32":
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    # A journal would otherwise take the number of a closed stream, and get the log's lines.
    while (stream := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(stream, True)
    os.close(stream)


if __name__ == "__main__":
    main()
