"""Othello against published counts, and against rules that are written cell by cell."""

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rlkit

GAME = rlkit.make("game", game="othello")


def flips(board, cell, own):
    found = []
    for down, right in itertools.product((-1, 0, 1), repeat=2) if board[cell] == 0 else ():
        row, column, run = cell // 8 + down, cell % 8 + right, []
        while 0 <= row < 8 and 0 <= column < 8 and board[8 * row + column] == 3 - own:
            run.append(8 * row + column)
            row, column = row + down, column + right
        found += run if 0 <= row < 8 and 0 <= column < 8 and board[8 * row + column] == own else []
    return found


def legal(board, own):
    return [cell for cell in range(64) if flips(board, cell, own)]


def test_the_numbers_of_move_sequences():
    states, counts = [GAME.example], []
    for _ in range(7):
        states = [GAME.step(state, move, None)[0] for state in states for move in GAME.moves(state)]
        counts.append(len(states))
    counts.append(sum((state.legal % 2**64).bit_count() for state in states))
    assert counts == [4, 12, 56, 244, 1396, 8200, 55092, 390216]


@given(st.integers(0, 2**32))
def test_a_random_game_keeps_the_rules(seed):
    rng, state, over = rlkit.Random(seed), GAME.example, False
    board, own = (GAME.cells(state) % 3).tolist(), 1
    while not over:
        moves = legal(board, own)
        assert (GAME.player(state) + 1, GAME.moves(state)) == (own, moves)
        move = moves[rng.below(len(moves))]
        for cell in [*flips(board, move, own), move]:
            board[cell] = own
        state, score, over = GAME.step(state, move, rng)
        assert (GAME.cells(state) % 3).tolist() == board and over == (not legal(board, 1) and not legal(board, 2))
        lead = board.count(own) - board.count(3 - own)
        assert score == over * ((lead > 0) - (lead < 0))
        own = 3 - own if legal(board, 3 - own) else own


def test_typed_games():
    assert [GAME.move_name(move) for move in GAME.moves(GAME.example)] == ["d3", "c4", "f5", "e6"]
    assert GAME.parse("F5 d6") == GAME.parse("f5,d6") == GAME.parse("f5d6")
    for text, cause in (("a1", "none of d3"), ("f5,d9", "no game"), ("e6f4e3f6g5d6e7f5c5", "is over")):
        with pytest.raises(rlkit.BadInput, match=cause):
            GAME.parse(text)
