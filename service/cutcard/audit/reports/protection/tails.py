"""The chance of a result at least as far out as the one seen, for the distributions that the tests use."""

from math import comb, erfc, exp, factorial, lgamma, log, sqrt


def chi_square(statistic: float, degrees: int) -> float:
    """The upper tail. This closed form holds for an even number of degrees of freedom."""
    half = statistic / 2
    return exp(-half) * sum(half**term / factorial(term) for term in range(degrees // 2))


def normal(deviations: float) -> float:
    """Both tails."""
    return erfc(abs(deviations) / sqrt(2))


def hypergeometric(hits: int, draws: int, stock: int, size: int) -> float:
    """Twice the nearer tail, for `draws` cards from a shoe of `size` in which `stock` are hits."""
    if hits * size < draws * stock:
        hits, stock = draws - hits, size - stock
    return min(1.0, 2 * at_least(hits, draws, stock, size))


def at_least(hits: int, draws: int, stock: int, size: int) -> float:
    """The upper tail of the same distribution."""
    counts = range(hits, min(draws, stock) + 1)
    return sum(comb(stock, count) * comb(size - stock, draws - count) for count in counts) / comb(size, draws)


def binomial(hits: int, trials: int, chance: float) -> float:
    """The upper tail, or 1 for a result that is no higher than the mean."""
    if hits <= trials * chance:
        return 1.0
    ways = lgamma(trials + 1) - lgamma(hits + 1) - lgamma(trials - hits + 1)
    term = exp(ways + hits * log(chance) + (trials - hits) * log(1 - chance))
    tail = 0.0
    while tail + term > tail:
        tail += term
        term *= (trials - hits) / (hits + 1) * chance / (1 - chance)
        hits += 1
    return tail
