"""Which pairs in a class share more than chance would explain."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from gamelabs.classroom.similar.passages import Passage, side_by_side
from gamelabs.classroom.similar.statements import lines_of
from gamelabs.classroom.similar.traits import TraitKind, TraitReader, digest

# Weights of code, in tokens.
LEAST_WORK = 15  # Less is a barely touched stub.
ENOUGH_CODE = 60
# Weights of wording, in letters.
ENOUGH_COMMENT = 24
ENOUGH_IN_IDENTICAL_FILES = 6
LETTERS_A_TOKEN = 3

LEAST_LIKENESS = 0.7  # Of all the code of the two, rare or not.
LEAST_RARE_SHARE = 0.6  # Of the rare code of the one who has less.


@dataclass(frozen=True, slots=True)
class Fingerprint:
    whole: int  # A hash of all the text.
    code: dict[int, int]  # The weight of each trait, by its key.
    strings: dict[int, int]
    comments: dict[int, int]


class Comparer:
    """Compares the work that a class handed in for one lab."""

    def __init__(self, stubs: Sequence[str]) -> None:
        """`stubs` are the texts of the lab's present and earlier stubs."""
        self._reader = TraitReader(stubs)
        self._works: dict[int, Fingerprint] = {}
        self._holders: defaultdict[int, list[int]] = defaultdict(list)

    def add(self, who: int, text: str) -> None:
        """Add one piece of work to the comparison, once for a team. The text is not kept."""
        lines = lines_of(text)
        weights: dict[TraitKind, dict[int, int]] = {kind: {} for kind in TraitKind}
        for trait in self._reader.traits(lines):
            weights[trait.kind][trait.key] = trait.weight
        whole = digest("".join("".join(lines).split()))
        work = Fingerprint(
            whole, weights[TraitKind.CODE], weights[TraitKind.STRING], weights[TraitKind.COMMENT]
        )
        if weigh(work) < LEAST_WORK:
            return
        self._works[who] = work
        for key in (*work.code, *work.strings, *work.comments):
            self._holders[key].append(who)

    def pairs(self) -> list[tuple[int, int]]:
        """Return the look-alike pairs, most striking first, and at most one per piece of work."""
        rare = {who: self._rare_part(work) for who, work in self._works.items()}
        # Only a few hold any rare trait, so the candidates grow with the class, not its square.
        keys = {key for work in rare.values() for key in (*work.code, *work.comments)}
        candidates = {pair for key in keys for pair in combinations(sorted(self._holders[key]), 2)}
        scores = {
            (a, b): evidence(self._works[a], self._works[b], rare[a], rare[b])
            for a, b in candidates
        }
        found = sorted((-score, pair) for pair, score in scores.items() if score)
        return [pair for _, pair in found[: len(self._works)]]

    def passages(self, one: str, other: str, most_rows: int) -> list[Passage]:
        """Return the texts of a pair side by side, in passages."""
        return side_by_side(self._reader, one, other, self._is_rare, most_rows)

    @property
    def has_too_few(self) -> bool:
        """Whether the class is so small that no code which two students share counts as rare."""
        return most_holders(TraitKind.CODE, len(self._works)) < 2

    def _is_rare(self, kind: TraitKind, key: int) -> bool:
        return len(self._holders.get(key, ())) <= most_holders(kind, len(self._works))

    def _rare_part(self, work: Fingerprint) -> Fingerprint:
        def rare(kind: TraitKind, weights: dict[int, int]) -> dict[int, int]:
            return {key: weight for key, weight in weights.items() if self._is_rare(kind, key)}

        return Fingerprint(
            work.whole,
            rare(TraitKind.CODE, work.code),
            rare(TraitKind.STRING, work.strings),
            rare(TraitKind.COMMENT, work.comments),
        )


def most_holders(kind: TraitKind, size: int) -> int:
    """Return how many students in a class of `size` may share a trait that counts as rare."""
    few = 3 + size.bit_length() // 2  # 5 of 30, 7 of 300, 8 of 1,000.
    # A task leads to its natural code and strings, and only a sizeable class shows which those
    # are. It leads to no particular comment.
    return min(few, max(3, size // 2) if kind is TraitKind.COMMENT else size // 5)


def evidence(
    one: Fingerprint, other: Fingerprint, rare_one: Fingerprint, rare_other: Fingerprint
) -> float:
    """Return the weight of the rare traits that two share, or 0 if too little to list the pair."""
    if 2 * shared(one.code, other.code) < LEAST_LIKENESS * (weigh(one) + weigh(other)):
        return 0
    code = shared(rare_one.code, rare_other.code)
    comments = shared(rare_one.comments, rare_other.comments)
    strings = shared(rare_one.strings, rare_other.strings)
    total = code + (comments + strings) / LETTERS_A_TOKEN
    by_comments = comments >= (
        ENOUGH_IN_IDENTICAL_FILES if one.whole == other.whole else ENOUGH_COMMENT
    )
    least_rare = LEAST_RARE_SHARE * min(weigh(rare_one), weigh(rare_other))
    by_code = code > least_rare and total >= ENOUGH_CODE
    return total if by_comments or by_code else 0


def shared(one: dict[int, int], other: dict[int, int]) -> int:
    return sum(one[key] for key in one.keys() & other.keys())


def weigh(work: Fingerprint) -> int:
    return sum(work.code.values())
