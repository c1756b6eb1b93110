"""A move as a person gives it: by its name, its first letters, or an arrow key."""

import sys
from typing import Any

from rlkit.cli.saved import answer

ARROWS = {"up": "↑", "down": "↓", "left": "←", "right": "→"}
SEQUENCES = {f"\x1b{form}{letter}": way for form in "[O" for letter, way in zip("ABDC", ARROWS)}  # as a pipe has them


def arrow_moves(game: Any) -> dict[str, str]:
    """The name of the move for each arrow key that has one."""
    names = {game.move_name(move).lower(): game.move_name(move) for move in range(game.move_count)}
    wanted = {way: game.arrow_keys.get(way, way).lower() for way in ARROWS}
    return {way: names[name] for way, name in wanted.items() if name in names}


def meant_by(text: str, names: list[str]) -> list[str]:
    """The names that fit. Digits are never completed, since 1 is not short for 12."""
    same = [name for name in names if name == text] or [name for name in names if name.lower() == text.lower()]
    is_short = text and not text[-1].isdigit()
    return same or [name for name in names if is_short and name.lower().startswith(text.lower())]


def _with_keys(prompt: str, arrows: dict[str, str]) -> str:
    import prompt_toolkit

    keys = prompt_toolkit.key_binding.KeyBindings()
    for way, name in arrows.items():

        def play(event: Any, name: str = name) -> None:
            event.current_buffer.text = name
            event.current_buffer.validate_and_handle()

        keys.add(way)(play)
    return prompt_toolkit.prompt(prompt, key_bindings=keys)


def typed_move(arrows: dict[str, str]) -> str | None:
    """None if the person wants to leave. At a terminal, an arrow key needs no Enter."""
    has_keys = arrows and sys.stdin.isatty() and sys.stdout.isatty()
    text = answer("Your move: ", (lambda prompt: _with_keys(prompt, arrows)) if has_keys else None)
    return arrows.get(SEQUENCES.get(text or "", ""), text)
