"""How much of a prompt a model's state can spare it from reading."""

from deskhand.protocol.base import Value


def common(first: list[int], second: list[int]) -> int:
    """The number of tokens that both begin with."""
    for index, (one, other) in enumerate(zip(first, second, strict=False)):
        if one != other:
            return index
    return min(len(first), len(second))


class Outline(Value):
    """What a state holds, and how far back it can go."""

    tokens: list[int]  # one for each position. A picture's are negative
    shortest: int  # it can be cut to this length, or any greater one
    checkpoints: tuple[int, ...]  # the other lengths that it can go back to
    extra_cells: int  # some models give a picture more cells of the cache than positions

    def usable_for(self, prompt: list[int]) -> int:
        """The length to go back to. The prompt's last token is always read, because its logits are needed."""
        length = common(self.tokens, prompt[:-1])
        while length > 0 and prompt[length] < 0 and prompt[length - 1] == prompt[length]:
            length -= 1  # a picture is read as a whole
        return self.nearest(length)

    def nearest(self, length: int) -> int:
        """The greatest length up to `length` that it can go back to."""
        if length >= self.shortest:
            return length
        return max((checkpoint for checkpoint in self.checkpoints if checkpoint <= length), default=0)
