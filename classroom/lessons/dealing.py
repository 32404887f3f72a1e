"""Who reads whose prompt: every team gives and gets the same number, and never its own."""

from collections import Counter
from collections.abc import Sequence
from itertools import permutations

# (reader, author)
Pair = tuple[int, int]


def deal(teams: Sequence[int], count: int, *, finished: set[Pair], started: set[Pair]) -> set[Pair]:
    """Pairs that complete `finished` to `count` for each team, keeping as many of `started` as possible.

    The count falls if there are too few teams. It rises if nothing else evens out what is finished.
    """
    finished = {pair for pair in finished if set(pair) <= set(teams)}
    for each in range(min(count, len(teams) - 1), len(teams) - 1):
        if (pairs := _complete(teams, each, finished, started)) is not None:
            return pairs
    return set(permutations(teams, 2)) - finished


def _complete(teams: Sequence[int], each: int, finished: set[Pair], started: set[Pair]) -> set[Pair] | None:
    import networkx as nx  # Slow to import, and rarely needed.

    given, got = Counter(reader for reader, _ in finished), Counter(author for _, author in finished)
    if max([0, *given.values(), *got.values()]) > each:
        return None
    network: nx.DiGraph = nx.DiGraph()
    for team in teams:
        network.add_node(("reader", team), demand=given[team] - each)
        network.add_node(("author", team), demand=each - got[team])
    for (place, reader), (other_place, author) in permutations(enumerate(teams), 2):
        if (reader, author) not in finished:
            # Other things being equal, a team reads the teams just after it.
            cost = 0 if (reader, author) in started else len(teams) ** 2 + (other_place - place) % len(teams)
            network.add_edge(("reader", reader), ("author", author), capacity=1, weight=cost)
    try:
        flow = nx.min_cost_flow(network)
    except nx.NetworkXUnfeasible:
        return None
    return {
        (reader, author) for (_, reader), ends in flow.items() for (_, author), used in ends.items() if used
    }
