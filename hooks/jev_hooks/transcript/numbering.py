"""Line numbers, as the client's Read and search tools print them."""

import re


def numbered_lines(output: str) -> dict[int, str]:
    """The lines that a Read showed, or a search of one file, by their numbers."""
    return {int(number): text for number, text in re.findall(r"(?m)^ *(\d{1,7})[\t→:-](.*)", output)}


def search_hits(output: str) -> list[tuple[str, int, str]]:
    """The file, number and text of each line that a search of several files showed."""
    hits = re.findall(r"(?m)^([^\s:]{1,300}?\.\w{1,8})[:-](\d{1,7})[:-](.*)", output)
    return [(path, int(number), text) for path, number, text in hits]


def unnumbered(line: str) -> str:
    """The line without the number that Read puts before it."""
    return re.sub(r"^ *\d+(?:[\t→]|$)", "", line)
