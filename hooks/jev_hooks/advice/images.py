"""Pictures for a direct question: checked, turned upright, and scaled down in a copy where they must be."""

import io
import re
import uuid
import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from PIL import ExifTags, Image, ImageOps

from jev_hooks.errors import Refusal
from jev_hooks.text.json_values import strings
from jev_hooks.typesafe import wire

LARGEST = 16 << 20
SIDES = (280, 1568)


class Picture(NamedTuple):
    sent: wire.Image
    #: Width and height of the original, upright.
    size: tuple[int, int]


def load(path: str, tell: Callable[[str], None]) -> Picture:
    try:
        with open(path, "rb") as file:
            raw = file.read(LARGEST + 1)
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error.strerror}.") from error
    if len(raw) > LARGEST:
        raise Refusal(f"{path} is over {LARGEST >> 20} MiB.")
    try:
        with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
            original = Image.open(io.BytesIO(raw), formats=("PNG", "JPEG"))
            upright = ImageOps.exif_transpose(original)
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise Refusal(f"{path} has too many pixels to open. Scale it down first.") from error
    except (OSError, SyntaxError, ValueError) as error:
        raise Refusal(f"{path} is not a whole PNG or JPEG file.") from error
    kind = "png" if original.format == "PNG" else "jpeg"
    if kind == "png" and getattr(original, "is_animated", False):
        raise Refusal(f"{path} is animated. Give a still picture.")
    (width, height), (least, most) = upright.size, SIDES
    scale = min(1, most / max(width, height))
    size = round(width * scale), round(height * scale)
    if min(size) < least:
        scaled = f", or {size[0]}x{size[1]} once scaled to fit" if scale < 1 else ""
        raise Refusal(f"{path} is {width}x{height}{scaled}. Each side must be at least {least} px.")
    if scale < 1:
        tell(f"{path} is {width}x{height}; a copy scaled to {size[0]}x{size[1]} is sent.")
    # The API ignores EXIF rotation, so a turned photo is sent upright.
    if scale < 1 or original.getexif().get(ExifTags.Base.Orientation, 1) != 1:
        copy = io.BytesIO()
        upright.convert("RGBA" if kind == "png" else "RGB").resize(size, Image.Resampling.LANCZOS).save(
            copy, kind, quality=92
        )
        raw = copy.getvalue()
    return Picture(wire.Image(kind, raw), (width, height))


def attach(
    state: Any, questions: dict[str, wire.Question], pictures: Sequence[Picture]
) -> tuple[Any, dict[str, wire.Image]]:
    """The state with each picture under its name, `img1` and so on, and the assets that stand behind them.

    Questions keep the plain names. The API would put the whole picture in the place of each placeholder.
    """
    marks = {f"img{number}": f"<image:{uuid.uuid4().hex}>" for number in range(1, len(pictures) + 1)}
    if unknown := [
        name for text in strings(questions) for name in re.findall(r"\bimg\d+\b", text) if name not in marks
    ]:
        raise Refusal(f"A question names {unknown[0]}, but the pictures end at img{len(pictures)}.")
    own = state if isinstance(state, dict) and marks.keys().isdisjoint(state) else {"state": state} if state else {}
    return marks | own, {mark: picture.sent for mark, picture in zip(marks.values(), pictures, strict=True)}
