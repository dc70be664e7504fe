import io

from hypothesis import given
from hypothesis import strategies as st

from jev_hooks.text import lines

LINES = st.lists(st.binary(max_size=30).map(lambda line: line.replace(b"\n", b"")))


@given(LINES, st.integers(1, 40), st.integers(1, 40))
def test_reading_backwards_gives_every_line_at_any_chunk_size(monkeypatch, written, chunk, longest):
    monkeypatch.setattr(lines, "CHUNK", chunk)
    data = b"\n".join(written)
    found = list(lines.lines_backwards(io.BytesIO(data), len(data), longest))[::-1]
    assert [line for _, line in found] == [line if len(line) <= longest else None for line in written if line]
    assert all(data.startswith(line, offset) for offset, line in found if line)
