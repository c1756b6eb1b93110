import collections
import functools
import math
import operator
from fractions import Fraction

import numpy as np
import pytest
from helpers import all_positions
from hypothesis import given
from hypothesis import strategies as st

import rlkit
from rlkit_plugins.games.breakout import Flight
from rlkit_plugins.games.mouse import NOTHING, Whereabouts


def game_of(words):
    return rlkit.make("game", *words.split())


def test_tictactoe_has_the_known_games_and_chances():
    game = game_of("game=tictactoe")

    @functools.cache
    def endings(board):
        """The games from here by winner, and the chances in random play."""
        games, chances, moves = collections.Counter(), collections.Counter(), game.moves(board)
        for move in moves:
            after, score, over = game.step(board, move, None)
            end = {"XO"[board.player] if score else "draw": 1}
            below = (end, end) if over else endings(after)
            games.update(below[0])
            chances.update({key: Fraction(chance, len(moves)) for key, chance in below[1].items()})
        return games, chances

    games, chances = endings(game.example)
    assert (games["X"], games["O"], games.total()) == (131_184, 77_904, 255_168)
    assert (chances["X"], chances["O"]) == (Fraction(737, 1260), Fraction(121, 420))


def test_tictactoe_has_765_positions_up_to_symmetry():
    encoder = rlkit.make("encoder", game="tictactoe", encoder="symmetric")
    boards = list(all_positions(encoder.game))
    ends = [encoder.game.step(board, move, None)[0] for board in boards for move in encoder.game.moves(board)]
    assert (len(boards), len({*boards, *ends})) == (4520, 5478)
    assert len({encoder.key(board) for board in (*boards, *ends)}) == 765


@given(st.lists(st.integers(0, 5), min_size=1, max_size=4).filter(any), st.booleans(), st.none() | st.integers(1, 3))
def test_solving_nim_agrees_with_boutons_theorem(heaps, misere, max_take):
    max_take = None if misere else max_take
    game = rlkit.make("game", game={"name": "nim", "heaps": heaps, "misere": misere, "max_take": max_take})
    model, solution = rlkit.model_of(game), rlkit.solution_of(game)
    assert model.positions == math.prod(size + 1 for size in heaps) - 1
    for position in range(1, model.positions + 1):
        sizes = game.observe(rlkit.take(model.states, position, game.example)).tolist()
        wins = functools.reduce(operator.xor, [size % (max_take + 1) if max_take else size for size in sizes]) != 0
        assert solution.values[position] == (1 if wins != (misere and max(sizes) == 1) else -1)


def test_connect_four_has_the_known_sequences_and_positions():
    game = game_of("game=connect4")
    ways, sequences, positions = {game.example: 1}, [], []
    for _ in range(8):
        reached, finished = collections.Counter(), set()
        for state, count in ways.items():
            for move in game.moves(state):
                after, _, over = game.step(state, move, None)
                reached[after] += count
                finished.update([after] * over)
        sequences.append(reached.total())
        positions.append(len({game.key(state) for state in reached}))
        ways = {state: count for state, count in reached.items() if state not in finished}
    assert sequences == [7, 49, 343, 2401, 16807, 117649, 823536, 5673234]
    assert positions == [7, 49, 238, 1120, 4263, 16422, 54859, 184275]


def test_connect_four_on_four_by_four_is_a_draw_with_161029_positions():
    game = game_of("game=connect4 game.width=4 game.height=4")
    model = rlkit.model_of(game)
    parents = np.searchsorted(model.first_choice, np.flatnonzero(model.target == 0), "right") - 1
    states = [rlkit.take(model.states, position, game.example) for position in np.unique(parents)]
    ends = {
        after
        for state in states
        for move in game.moves(state)
        for after, _, over in [game.step(state, move, None)]
        if over
    }
    assert (model.positions + len(ends), rlkit.solution_of(game).values[1]) == (161_029, 0)


@given(st.integers(0, 10**6), st.lists(st.integers(0, 2), min_size=22, max_size=22))
def test_a_serve_takes_22_steps_and_is_hit_within_two_cells(seed, moves):
    game = game_of("game=breakout")
    state = game.start(rlkit.Random(seed))
    for count, move in enumerate(moves, 1):
        state, score, over = game.step(state, move, None)
        assert over == (count == 22)
    assert score == (1 if abs(state.x - state.paddle) <= 2 else -1)


def test_breakout_has_the_lessons_numbers_of_states():
    encoder = rlkit.make("encoder", game="breakout")
    assert encoder.game.bounds.counts.prod() == 13_872
    assert len({encoder.key(Flight(paddle, x, 0, 1, 1, 0)) for paddle in range(17) for x in range(17)}) == 33


def test_with_the_bug_the_ball_rolls_from_the_near_edge_to_the_far_one():
    game, state, seen = game_of("game=breakout game.rolling_bug=true"), Flight(8, 5, 1, 1, -1, 0), []
    for _ in range(5):
        state, score, over = game.step(state, 1, None)
        seen.append((state.x, state.touches, score, over))
    assert seen == [(6, 1, 0, False), (7, 2, 0, False), (8, 3, 0, False), (9, 4, 0, False), (10, 5, 1, True)]


SQUARE = "game=racing game.track=[[100,100],[500,100],[500,300],[100,300]]"


def test_the_car_scores_by_segments_and_crashes_at_the_roadside():
    game = game_of(SQUARE)  # a lap is 1,200 long, so a segment is 30
    car, total = game.example, 0
    for _ in range(13):
        car, score, _ = game.step(car, 2, None)
        total += score
    assert (car.x, car.y, total) == (165, 100, 2)
    assert game.step(game.parse("300,75,270,10"), 2, None)[1:] == (-1, True)


def test_rays_measure_the_way_to_the_roadside():
    encoder = rlkit.make("encoder", *SQUARE.split())
    car = encoder.game.parse("300,110,0,5")  # 40 from the left side and 20 from the right
    expected = [40 / math.sin(math.pi / 3), 80, 120, 40, 20 / math.sin(math.pi / 3)]
    assert [encoder.distance(car, ray) for ray in range(5)] == pytest.approx(expected, abs=3)


def test_a_track_from_a_file_is_saved_with_the_run(tmp_path):
    file = tmp_path / "my träck (1).yaml"
    file.write_bytes(
        b"\xef\xbb\xbfpoints:\r\n" + b"".join(b" - [%d, %d]\r\n" % p for p in ((100, 100), (500, 100), (300, 350)))
    )
    rlkit.train("game=racing", f"game.track={file}", steps=100, out=tmp_path / "run")
    file.unlink()
    assert rlkit.load(tmp_path / "run").config["game"]["track"] == [[100, 100], [500, 100], [300, 350]]


@given(st.floats(0, 100), st.floats(0, 100), st.floats(0, math.tau))
def test_the_mouses_eyes_follow_the_stated_sensitivity(x, y, heading):
    expected = []
    for plant in ((30, 50), (70, 50)):
        distance = math.dist((x, y), plant)
        if distance < 6:
            return
        for eye in (math.pi / 4, -math.pi / 4):
            angle = math.remainder(math.atan2(plant[1] - y, plant[0] - x) - heading - eye, math.tau)
            expected.append(math.cos(2 * angle) * (20 / distance) ** 2 if abs(angle) < math.pi / 4 else 0)
    state = Whereabouts(x, y, math.cos(heading), math.sin(heading), 0, NOTHING)
    assert game_of("game=mouse").light(state) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("start", "after", "score"),
    [("23,50,0", (23, 50, -1, 0), 1), ("77,50,180", (77, 50, 1, 0), -1), ("50,99,90", (50, 99, 0, -1), 0)],
)
def test_the_mouse_bounces_like_a_ball(start, after, score):
    game = game_of("game=mouse")
    state, got, over = game.steer(game.parse(start), 0, np.zeros(2), None)
    assert (state[:4], got, over) == (pytest.approx(after), score, False)


@pytest.mark.parametrize(
    ("words", "best"),
    [("game=cliff", -13), ("game=windy", -15), ("game=windy game.king_moves=true", -7), ("game=maze", -14)],
)
def test_the_gridworlds_have_the_books_shortest_ways(words, best):
    assert rlkit.solution_of(game_of(words)).best_return == best


@pytest.mark.parametrize(
    ("drawing", "message"),
    [
        ("S..\n..\n..G", "row 2, column 3: this row has 2 cells"),
        ("S..\n.x.\n..G", "row 2, column 2: 'x' is not one of"),
        ("S#.\n##.\n..G", "row 3, column 3: this goal cannot be reached"),
        ("S.S\n..G", "row 1, column 3: this is a second S"),
        ("...\n..G", "no S"),
        ("", "no S"),
    ],
)
def test_a_faulty_map_is_named_by_row_and_column(drawing, message):
    with pytest.raises(rlkit.BadInput, match=message):
        rlkit.make("game", game={"name": "maze", "map": drawing})


@pytest.mark.parametrize(
    ("game", "position"),
    [("nim", "4,4,5"), ("nim", "0,0,0"), ("nim", "1,2"), ("tictactoe", "xxx-oo.-..."), ("tictactoe", "ooo"),
     ("tictactoe", "o..-...-..."), ("connect4", "7"), ("maze", "2,3"), ("mouse", "30,50,0"), ("racing", "0,0,0,5")],
)  # fmt: skip
def test_an_impossible_position_is_refused(game, position):
    with pytest.raises(rlkit.BadInput, match=position):
        rlkit.make("game", game=game).parse(position)
