from tests.keyboard import Keyboard


def test_a_prompt_before_any_game_has_the_list_of_games_behind_it():
    screen = Keyboard(None).type("ogame.jsonl").screen()
    assert "Game file, or rules file (.toml): game.jsonl" in screen
    assert "New scenario" in screen
