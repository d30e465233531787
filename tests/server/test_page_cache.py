"""The cache of the parts of pages that everyone shares."""

import threading
from concurrent.futures import ThreadPoolExecutor

from windcity_arena.server.page_cache import PageCache


def test_readers_get_the_old_text_only_while_another_thread_makes_the_new_one():
    cache, begun, may_end = PageCache(), threading.Event(), threading.Event()

    def slowly():
        begun.set()
        may_end.wait()
        return "new"

    assert cache.get("ladder", 1, lambda: "old") == "old"
    with ThreadPoolExecutor(2) as pool:
        maker = pool.submit(cache.get, "ladder", 2, slowly)
        begun.wait()
        try:
            assert pool.submit(cache.get, "ladder", 2, lambda: "twice").result(30) == "old"
        finally:
            may_end.set()
    assert maker.result() == cache.get("ladder", 2, lambda: "twice") == "new"
