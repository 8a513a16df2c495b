"""Bots and reinforcement-learning environments for the tickpit arena server."""

import lazy_loader

from . import _native

__version__ = _native.VERSION

# Each name is loaded at its first use: the command needs none, and a bot does not need NumPy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
