import functools
from typing import NamedTuple

import numpy as np

from rlkit import BadInput, Game, Number, Random, compiled

STICK, HIT = range(2)
CARDS = tuple(min(rank, 10) for rank in range(1, 14))  # an ace is 1


class Hand(NamedTuple):
    total: int
    dealer: int  # the card that shows
    usable_ace: int  # 1 if an ace counts as 11
    natural: int  # 1 for an ace and a ten as the first two cards
    dealer_sum: int  # 0 until the dealer has drawn


def added(total: int, usable_ace: int, card: int) -> tuple[int, int]:
    hard, has_ace = total - 10 * usable_ace + card, usable_ace == 1 or card == 1
    return (hard + 10, 1) if has_ace and hard <= 11 else (hard, 0)


@functools.cache
def chances_until(least: int, total: int, usable_ace: int, cards: int) -> dict[tuple[int, int, int], float]:
    """Of each hand that ends the drawing at a sum of `least`: its sum, its usable ace, and whether it is a natural."""
    if total >= least:
        return {(total, usable_ace, int(total == 21 and cards == 2)): 1.0}
    found: dict[tuple[int, int, int], float] = {}
    for card in CARDS:
        for hand, chance in chances_until(least, *added(total, usable_ace, card), cards + 1).items():
            found[hand] = found.get(hand, 0.0) + chance / len(CARDS)
    return found


def drawn_until(least: int, total: int, usable_ace: int, cards: int, rng: Random) -> tuple[int, int, int]:
    while total < least:
        total, usable_ace = added(total, usable_ace, CARDS[rng.below(len(CARDS))])
        cards += 1
    return total, usable_ace, int(total == 21 and cards == 2)


def _listed(least: int, total: int, usable_ace: int, cards: int) -> list[tuple[float, ...]]:
    return [(chance, *hand) for hand, chance in chances_until(least, total, usable_ace, cards).items()]


FIRST_HANDS = np.array(_listed(12, 0, 0, 0))  # chance, sum, usable ace, natural
DEALERS_HANDS = np.array([(card, *hand) for card in range(1, 11) for hand in _listed(17, *added(0, 0, card), 1)])


@compiled
class Blackjack(Game[Hand]):
    """Get nearer to 21 than the dealer, from an endless deck. Below 12 you always take a card."""

    name = "blackjack"
    move_count = 2
    max_steps = 21
    score_meaning = "a win scores 1, a draw 0 and a loss −1"
    observation = Number("sum", 12, 21), Number("dealer's card", 1, 10), Number("usable ace", 0, 1)

    def start(self, rng: Random) -> Hand:
        total, usable_ace, natural = drawn_until(12, 0, 0, 0, rng)
        return Hand(total, CARDS[rng.below(len(CARDS))], usable_ace, natural, 0)

    def starts(self, rng: Random) -> list[tuple[float, Hand]]:
        return [
            (row[0] / 13, Hand(int(row[1]), card, int(row[2]), int(row[3]), 0)) for row in FIRST_HANDS for card in CARDS
        ]

    def _hit(self, hand: Hand, card: int) -> tuple[Hand, float, bool]:
        total, usable_ace = added(hand.total, hand.usable_ace, card)
        return Hand(total, hand.dealer, usable_ace, 0, 0), -1.0 if total > 21 else 0.0, total > 21

    def _showdown(self, hand: Hand, total: int, natural: int) -> tuple[Hand, float, bool]:
        lead = 1 - natural if hand.natural else 1 if total > 21 else hand.total - total
        return Hand(hand.total, hand.dealer, hand.usable_ace, hand.natural, total), float(min(max(lead, -1), 1)), True

    def step(self, hand: Hand, move: int, rng: Random) -> tuple[Hand, float, bool]:
        if move == HIT:
            return self._hit(hand, CARDS[rng.below(len(CARDS))])
        total, usable_ace = added(0, 0, hand.dealer)
        total, _, natural = drawn_until(17, total, usable_ace, 1, rng)
        return self._showdown(hand, total, natural)

    def outcomes(self, hand: Hand, move: int, rng: Random) -> list[tuple[float, Hand, float, bool]]:
        if move == HIT:
            return [(1 / 13, *self._hit(hand, card)) for card in CARDS]
        return [
            (row[1], *self._showdown(hand, int(row[2]), int(row[4]))) for row in DEALERS_HANDS if row[0] == hand.dealer
        ]

    def observe(self, hand: Hand) -> tuple[int, int, int]:
        return hand.total, hand.dealer, hand.usable_ace

    @property
    def goal(self) -> dict[str, float]:
        """The best play loses 0.043 a game."""
        return {"return": -0.046}

    def why_over(self, hand: Hand, score: float) -> str:
        if max(hand.total, hand.dealer_sum) > 21:
            return f"the {'player' if hand.total > 21 else 'dealer'} went over 21"
        return f"the player had {hand.total}, and the dealer {hand.dealer_sum}"

    def move_name(self, move: int) -> str:
        return ("stick", "hit")[move]

    def parse(self, text: str) -> Hand:
        hands = {
            f"{total},{card},{ace}": Hand(total, card, ace, 0, 0)
            for total, card, ace in np.ndindex(22, 11, 2)
            if total > 11 and card
        }
        if (typed := text.replace(" ", "").strip("()[]")) not in hands:
            raise BadInput(
                f"'{text}' is no hand. Type your sum from 12, the dealer's card, and 1 or 0 for a usable ace: 13,10,0"
            )
        return hands[typed]

    def picture(self, hand: Hand) -> str:
        own = f"you have {hand.total}{', a natural' if hand.natural else ' with a usable ace' * hand.usable_ace}"
        shown = "an ace" if hand.dealer == 1 else hand.dealer
        return f"{own}\nthe dealer {f'has {hand.dealer_sum}' if hand.dealer_sum else f'shows {shown}'}"
