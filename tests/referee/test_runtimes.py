"""A runtime's heap and a process's stack fit the limit on memory, but not for what release 1 stored."""

from dataclasses import replace

import pytest

from windcity_arena.base import MB
from windcity_arena.building import EntryRunner
from windcity_arena.entries import program_entrant
from windcity_arena.lab.languages import TINY_BOTS

pytestmark = pytest.mark.sandbox

needs, slow = pytest.mark.needs, pytest.mark.slow

# For each language: its file, the text before which helpers go, and the text before which they are called.
PLACES = {
    "c": ("gale.c", "int main", "char *line"),
    "go": ("gale.go", "func main", "input :="),
    "java": ("Gale.java", "public static void main", "BufferedReader input"),
    "js": ("gale.js", "require(", "require("),
}
# Each keeps KEPT blocks of 64 KB alive, and replaces them until it has made 1 GB.
GARBAGE = {
    "go": "var keep [KEPT][]int64\nfunc work() { for i := 0; i < 16000; i++ { b := make([]int64, 8192)\n"
    "for k := range b { b[k] = 1 }; keep[i%KEPT] = b } }\n",
    "java": "static long[][] keep = new long[KEPT][];"
    "static void work() { for (int i = 0; i < 16000; i++) keep[i % KEPT] = new long[8192]; }",
    "js": "const keep = [];"
    "function work() { for (let i = 0; i < 16000; i++) keep[i % KEPT] = new Array(8192).fill(0.5); }",
}
RECURSION = {
    "c": "int deep(int n) { volatile char f[200]; f[0] = 1; return n ? deep(n - 1) + f[0] : 0; }\n"
    "void work(void) { volatile int n = DEPTH; n = deep(n); }\n",
    "java": "static int deep(int n) { return n == 0 ? 0 : deep(n - 1) + 1; }"
    "static void work() { deep(DEPTH); }",
    "js": "const deep = (n) => (n ? deep(n - 1) + 1 : 0); function work() { deep(DEPTH); }",
}


@pytest.fixture
def fault_of(arena, command_job):
    def play(language, helpers, edition=2, memory=512):
        name, top, start = PLACES[language]
        text = (TINY_BOTS / name).read_text().replace(top, helpers + top).replace(start, f"work();\n{start}")
        bot = replace(program_entrant(arena.write(name, text)), edition=edition)
        job = command_job(arena.folder, memory=memory * MB, startup=60)
        with EntryRunner("sandbox") as runner:
            return runner.play(replace(job, entrants=(bot, job.entrants[1]))).seats[0].forfeit

    return play


def of(language, tool, *values, marks=()):
    return pytest.param(language, *values, marks=[needs(tool), *marks], id=language)


@slow
@pytest.mark.parametrize(
    ("language", "live"), [of("java", "javac", 300), of("js", "node", 250), of("go", "go", 330)]
)
def test_garbage_alone_never_passes_the_limit(fault_of, language, live):
    helpers = GARBAGE[language].replace("KEPT", str(live * 16))
    assert fault_of(language, helpers) is None
    assert fault_of(language, helpers, edition=1).kind == "memory"


@pytest.mark.parametrize("language", [of("java", "javac", marks=[slow]), of("js", "node")])
def test_a_full_heap_is_a_memory_fault(fault_of, language):
    fault = fault_of(language, GARBAGE[language].replace("KEPT", "16000"), memory=200)
    assert (fault.kind, "heap is full" in fault.detail) == ("memory", True)


@pytest.mark.parametrize("language", [of("c", "cc"), of("java", "javac", marks=[slow]), of("js", "node")])
def test_a_stack_may_grow(fault_of, language):
    helpers = RECURSION[language].replace("DEPTH", "300000")
    assert fault_of(language, helpers) is None
    assert fault_of(language, helpers, edition=1).kind == "crash"


@slow
@pytest.mark.parametrize(
    ("language", "words"),
    [of("c", "cc", "of memory"), of("java", "javac", "StackOverflowError"), of("js", "node", "RangeError")],
)
def test_endless_recursion_is_named(fault_of, language, words):
    assert words in fault_of(language, RECURSION[language].replace("DEPTH", "-1")).detail


def test_a_python_bot_can_recurse_through_c(arena, sandbox, make_job):
    top = """
        import functools, sys
        sys.setrecursionlimit(10**6)
        deep = functools.lru_cache(None)(lambda n: n and deep(n - 1))
        if sys.version_info < (3, 12):  # later ones count such calls, and have a limit of their own
            deep(50_000)
    """
    assert sandbox.play(make_job(arena.bot("deep", "pass", top))).seats[0].forfeit is None
