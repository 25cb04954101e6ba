"""Screenshots, as a vision model is sent them."""

from base64 import b64encode
from dataclasses import dataclass, field
from io import BytesIO

from PIL import Image

from taploop.core.actions import Screenshot
from taploop.errors import ReadFailed


@dataclass(frozen=True, slots=True)
class Picture:
    url: str = field(repr=False)
    size: tuple[int, int]

    @classmethod
    def of(cls, screenshot: Screenshot, most_pixels: int | None = None) -> "Picture":
        """A JPEG of the same shape. Models charge by area, so that is what is limited."""
        try:
            with screenshot.image() as image:
                scale = min(1.0, (most_pixels / (image.width * image.height)) ** 0.5) if most_pixels else 1.0
                size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
                image.draft("RGB", size)  # A JPEG decodes several times faster at a half or a quarter.
                encoded = BytesIO()
                image.convert("RGB").resize(size, Image.Resampling.HAMMING).save(encoded, "JPEG", quality=85)
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
            raise ReadFailed("The device's screenshot is not a readable image; try again.") from None
        return cls(f"data:image/jpeg;base64,{b64encode(encoded.getvalue()).decode()}", size)

    @property
    def tokens(self) -> int:
        """An estimate, at Qwen's 32 by 32 pixels a token."""
        return self.size[0] * self.size[1] // 1024
