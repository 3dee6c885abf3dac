"""Disjoint sets of numbers."""


class Sets:
    def __init__(self, count: int) -> None:
        self._sets = [[number] for number in range(count)]

    def __getitem__(self, number: int) -> list[int]:
        """The members of its set. They all give this same list."""
        return self._sets[number]

    def join(self, one: int, other: int) -> None:
        small, large = sorted((self._sets[one], self._sets[other]), key=len)
        if small is not large:
            large += small
            for member in small:
                self._sets[member] = large

    def all(self) -> list[list[int]]:
        return [sorted(members) for members in {id(one): one for one in self._sets}.values()]
