"""Inspect AI tasks: `inspect eval tickpit/scenarios` and `inspect eval tickpit/duels`.

docs/llm-agents.md is their guide. They need the `inspect` extra.
"""

from ._solver import play
from ._tasks import duels, outcome, scenarios

__all__ = ["duels", "outcome", "play", "scenarios"]
