"""Small SVG charts. Every text goes through `escape`."""

from collections.abc import Mapping, Sequence
from html import escape

from jev_hooks.log.tuning.sweep import Trial

LEFT, TOP, HEIGHT = 38, 8, 110


def _svg(width: int, marks: Sequence[str], top_label: str, ends: tuple[str, str], title: str) -> str:
    bottom = TOP + HEIGHT
    axes = (
        f'<path class="axis" d="M{LEFT} {TOP}V{bottom}h{width}"/>'
        f'<text x="{LEFT - 5}" y="{TOP + 8}" text-anchor="end">{escape(top_label)}</text>'
        f'<text x="{LEFT - 5}" y="{bottom}" text-anchor="end">0</text>'
        f'<text x="{LEFT}" y="{bottom + 14}">{escape(ends[0])}</text>'
        f'<text x="{LEFT + width}" y="{bottom + 14}" text-anchor="end">{escape(ends[1])}</text>'
    )
    view = f"0 0 {LEFT + width + 8} {bottom + 20}"
    picture = f'<svg viewBox="{view}" role="img" aria-label="{escape(title)}">{"".join(marks)}{axes}</svg>'
    return f"<figure><figcaption>{escape(title)}</figcaption>{picture}</figure>"


def _threshold(value: float, width: int) -> str:
    x = LEFT + width * min(1, max(0, value))
    label = f'<text x="{x:.1f}" y="{TOP + HEIGHT + 14}" text-anchor="middle">{value:.2g}</text>'
    return f'<path class="limit" d="M{x:.1f} {TOP}v{HEIGHT}"/>{label}'


def bars(
    title: str,
    columns: Sequence[tuple[str, Mapping[str, int]]],
    ends: tuple[str, str],
    width: int,
    limit: float | None = None,
) -> str:
    """Stacked bars. Each column has a name, and a count for each CSS class."""
    tallest = max(1, *(sum(counts.values()) for _, counts in columns))
    step, marks = width / len(columns), []
    for number, (name, counts) in enumerate(columns):
        y = float(TOP + HEIGHT)
        for kind, count in counts.items():
            height = HEIGHT * count / tallest
            y -= height
            x = LEFT + (number + 0.08) * step
            box = f'x="{x:.1f}" y="{y:.1f}" width="{step * 0.84:.1f}" height="{height:.1f}"'
            marks.append(
                f'<rect class="{escape(kind)}" {box}><title>{escape(f"{name}: {count} {kind}")}</title></rect>'
            )
    return _svg(width, marks + ([] if limit is None else [_threshold(limit, width)]), str(tallest), ends, title)


def curve(name: str, trials: Sequence[Trial], current: float, width: int = 260) -> str:
    """The right and the wrong share at each value, with their intervals. A hollow point is an upper bound."""
    marks = []
    for kind in ("right", "wrong"):
        points = [(LEFT + width * trial.values[name], getattr(trial, kind), trial.upper_bound) for trial in trials]
        edge = [(x, share.interval[0]) for x, share, _ in points] + [
            (x, share.interval[1]) for x, share, _ in reversed(points)
        ]
        corners = " ".join(f"{x:.1f},{TOP + HEIGHT * (1 - y):.1f}" for x, y in edge)
        marks.append(f'<polygon class="band {kind}" points="{corners}"/>')
        for x, share, hollow in points:
            centre = f'cx="{x:.1f}" cy="{TOP + HEIGHT * (1 - share.rate):.1f}" r="2.6"'
            style = f"{kind} hollow" if hollow else kind
            marks.append(f'<circle class="{style}" {centre}><title>{escape(str(share))}</title></circle>')
    return _svg(width, [*marks, _threshold(current, width)], "100%", ("0", "1"), name)
