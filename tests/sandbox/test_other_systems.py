"""Kernels, processors and Pythons that differ from the usual one. See also tests/systems/smoke.py."""

import errno
import os
import resource
import struct

import pytest

from windcity_arena import InputError
from windcity_arena.base import MB
from windcity_arena.lab import doctor
from windcity_arena.referee.isolation import choose_isolation
from windcity_arena.sandbox import proc, seccomp_program

pytestmark = pytest.mark.sandbox

HOARDER = "def start(self, view, options):\n    self.x = b'x' * 200 * 2**20\n    return options[0]"


def hide_from_proc(monkeypatch, *names):
    """The real /proc, without the files and the lines of these names."""
    read = proc.read

    def filtered(path):
        lines = [] if os.path.basename(path) in names else read(path).splitlines(keepends=True)
        return b"".join(line for line in lines if line.partition(b":")[0].decode() not in names)

    monkeypatch.setattr(proc, "read", filtered)


@pytest.mark.parametrize("hidden", [("VmHWM", "VmPTE", "VmSwap"), ("status",)], ids=["gVisor", "only statm"])
def test_memory_is_limited_where_the_kernel_keeps_no_peak(sandbox, arena, make_job, monkeypatch, hidden):
    hide_from_proc(monkeypatch, *hidden)
    assert sandbox.play(make_job(arena.bot("hoarder", HOARDER), memory=128 * MB)).seats[0].fault == "memory"


@pytest.mark.slow
def test_a_memory_limit_that_cannot_be_had_is_not_claimed(monkeypatch):
    hide_from_proc(monkeypatch, "status", "statm")
    with pytest.raises(InputError, match="/proc does not show a bot's memory"):
        choose_isolation("sandbox", print)
    warnings = []
    choose_isolation("process", warnings.append)
    assert ["The memory limit is not enforced here" in warning for warning in warnings] == [True]
    [memory] = [each for each in doctor.diagnose().protections if each.promise == "Memory is limited"]
    assert (memory.enforced, "/proc does not show" in memory.cure) == (False, True)


def test_the_filter_is_made_without_memfd_create(monkeypatch):
    expected = seccomp_program(False)
    monkeypatch.delattr(os, "memfd_create", raising=False)
    assert seccomp_program.__wrapped__(False) == expected


def test_a_tournament_runs_with_few_descriptors(arena):
    config = arena.config(["greedy", "random"], isolation="sandbox")
    few = lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (60, 60))  # noqa: E731
    assert "Traceback" not in arena("run", config, "--out", "out", "--workers", 1, preexec_fn=few).text


def verdict(program, architecture, number, *arguments):
    """Runs a seccomp program as the kernel would. Gives 0 if the call is allowed, else its errno."""
    data = struct.pack("<iIQ6Q", number, architecture, 0, *arguments, *[0] * (6 - len(arguments)))
    steps, at, value = list(struct.iter_unpack("HBBI", program)), 0, 0
    while True:
        code, if_true, if_false, constant = steps[at]
        at += 1
        if code == 0x06:  # return
            return {0x7FFF: 0, 0x0005: constant & 0xFFFF}[constant >> 16]
        if code == 0x20:  # load
            [value] = struct.unpack_from("<I", data, constant)
        elif code == 0x54:  # and
            value &= constant
        elif code == 0x05:  # jump
            at += constant
        else:
            holds = {0x15: value == constant, 0x25: value > constant, 0x35: value >= constant}[code]
            at += if_true if holds else if_false


@pytest.mark.parametrize("processor", ["X86", "ARM"])
def test_the_filter_for_32_bits_judges_their_calls_as_it_does_ours(processor):
    import pyseccomp

    architecture = getattr(pyseccomp.Arch, processor)
    program = seccomp_program(False, architecture)

    def judge(call, *arguments):
        return verdict(program, architecture, pyseccomp.resolve_syscall(architecture, call), *arguments)

    allowed = "fstat64 stat64 fstatat64 _llseek ugetrlimit futex_time64 getuid32 clock_gettime64 sigreturn"
    assert [call for call in allowed.split() if judge(call)] == []
    assert [judge("mmap2", 0, 4096, 3, flags) for flags in (0x22, 0x21)] == [0, errno.ENOMEM]
    assert [judge("fcntl64", 3, command) for command in (3, 8)] == [0, errno.EPERM]  # F_GETFL, F_SETOWN
    assert judge("clock_gettime64", 2**32 - 14) == errno.EPERM
    assert {judge(call) for call in ("fork", "truncate64", "chown32", "execve")} == {errno.EPERM}
    if processor == "X86":
        assert judge("mmap") == errno.EPERM
        assert {judge("socketcall", call) for call in (1, 3, 8)} == {
            errno.EPERM
        }  # socket, connect, socketpair
