import rlkit


def test_it_keeps_the_contract():
    rlkit.check("chomp")


def test_the_first_player_wins_a_square_bar_by_leaving_two_equal_arms():
    run = rlkit.train("game=chomp", "game.rows=3", "game.columns=3")
    game, agent = run.setup.game, run.agent
    assert run.metrics["optimal_moves"] == 1
    assert agent.best_move(game.example, rlkit.Random(0))[0] == 4


def test_its_experiment_is_found():
    assert rlkit.train("game.columns=3", experiment="chomp_sizes", seeds=1).config["game"]["name"] == "chomp"
