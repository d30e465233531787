from hypothesis import given
from hypothesis import strategies as st

from windcity_arena.sandbox import Capture


@given(st.lists(st.binary(max_size=30).map(lambda data: data * 3000), max_size=5))
def test_captured_output_is_bounded_plain_text(chunks):
    capture = Capture()
    for chunk in chunks:
        capture.add(chunk)
    text = capture.text()
    assert len(text.encode()) < 66_000
    assert not set(text) & set("\x00\x07\x1b\r\x9b")
