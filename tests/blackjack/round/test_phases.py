from pathlib import Path

from cutcard.blackjack.round.phases import PHASES


def diagram():
    states = [f"    {phase}: {phase} ({row.waits_for})" for phase, row in PHASES.items()]
    arrows = [f"    {phase} --> {then}" for phase, row in PHASES.items() for then in row.then]
    return "\n".join(["stateDiagram-v2", "    [*] --> bets", *states, *arrows])


def test_the_architecture_page_draws_the_phases_as_the_code_has_them():
    page = (Path(__file__).parents[3] / "docs" / "architecture.md").read_text(encoding="utf-8")
    assert f"```mermaid\n{diagram()}\n```" in page, f"put this in docs/architecture.md:\n{diagram()}"
