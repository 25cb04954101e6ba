"""Screenshots, as a vision model is sent them."""

from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any

from taploop.core.actions import Screenshot
from taploop.errors import ReadFailed

Size = tuple[int, int]


def at_most(pixels: float, size: Size) -> Size:
    """Models charge by area, so that is what is limited. The shape stays."""
    scale = min(1.0, (pixels / (size[0] * size[1])) ** 0.5)
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


@dataclass(frozen=True, slots=True)
class Picture:
    url: str = field(repr=False)
    size: Size

    @classmethod
    def of(
        cls, screenshot: Screenshot, fit: Callable[[Size], Size], part: Sequence[float] | None = None
    ) -> "Picture":
        """`fit` gives the size at which to send an image of a given size. `part` is a box, in fractions."""
        from PIL import Image  # Jev and the chat chooser never need it.

        encoded = BytesIO()
        try:
            with screenshot.image() as whole:
                box: Any = part and tuple(at * side for at, side in zip(part, whole.size * 2, strict=True))
                image = whole.crop(box) if box else whole
                size = fit(image.size)
                image.draft("RGB", size)  # A JPEG decodes several times faster at a half or a quarter.
                image.convert("RGB").resize(size, Image.Resampling.HAMMING).save(encoded, "JPEG", quality=85)
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
            raise ReadFailed("The device's screenshot is not a readable image; try again.") from None
        return cls(f"data:image/jpeg;base64,{b64encode(encoded.getvalue()).decode()}", size)

    @property
    def tokens(self) -> int:
        """An estimate, at Qwen's 32 by 32 pixels a token."""
        return self.size[0] * self.size[1] // 1024
