import gc
import tracemalloc


def test_parameters_are_freed_without_the_garbage_collector(database):
    query = "RETURN size($numbers), size(keys($by_name))"
    gc.disable()
    tracemalloc.start()
    try:
        for _ in range(20):
            numbers = list(range(20_000))
            by_name = {str(number): number for number in numbers[:5_000]}
            assert database.read(query, numbers=numbers, by_name=by_name)[0].values() == [len(numbers), len(by_name)]
        held = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
        gc.enable()
    assert held < 5_000_000  # One query's are about a megabyte.
