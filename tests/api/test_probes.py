from prometheus_client import CollectorRegistry, Counter, Histogram, disable_created_metrics, generate_latest

from cutcard.api.probes import exposition


async def test_metrics_made_in_slices_are_those_of_the_library():
    disable_created_metrics()
    registry = CollectorRegistry()
    cards = Counter("cards", "Two\nlines.", ["table"], registry=registry)
    for number in range(250):
        cards.labels(f"bj{number}").inc(number)
    Histogram("wait_seconds", "A wait.", registry=registry).observe(1)
    assert await exposition(registry) == generate_latest(registry)
