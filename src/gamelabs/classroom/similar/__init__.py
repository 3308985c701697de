"""Pairs of students whose own work looks alike. That is a reason to look, and no proof."""

from gamelabs.classroom.similar.comparer import Comparer
from gamelabs.classroom.similar.passages import Passage

__all__ = ["Comparer", "Passage"]
