from types import SimpleNamespace

from windcity_arena.sdk import host


def test_a_message_that_arrives_a_byte_at_a_time_is_read_whole(monkeypatch):
    message = (
        "play",
        *host.Greeting("file", "/é\udce9.py", "", b"code", "{}", 2**52),
        1.5,
        [[1, (2,), True]],
    )
    pieces = iter([bytes([byte]) for byte in host.encode_message(message)] + [b""])
    monkeypatch.setattr(host, "os", SimpleNamespace(read=lambda descriptor, size: next(pieces)))
    assert list(host._messages(3)) == [message]
