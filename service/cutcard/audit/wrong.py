"""What is raised at a record that fails a check, by the verifier or by the reader of a bundle."""


class Wrong(Exception):
    """The record in hand is not as it should be. The text names no secret card."""

    def __init__(self, problem: str, sequence: int | None = None) -> None:
        super().__init__(problem)
        self.problem = problem
        # Set if the trouble starts at another record than the one in hand.
        self.sequence = sequence
