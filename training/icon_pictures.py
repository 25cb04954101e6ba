"""Pictures of controls as apps draw them: a mask on a background, perhaps on a disc, perhaps with a badge."""

import io
import string
from functools import cache
from pathlib import Path
from random import choice, choices, randint, random, uniform

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps

Colour = tuple[int, int, int]


def control(mask: Image.Image | None, fonts: tuple[Path, ...]) -> Image.Image:
    """A control that shows the mask, or with none a blank, a thumbnail or an avatar."""
    side = randint(48, 79)
    size = choices([(side, side), (int(side * uniform(0.6, 2)), side)], [3, 1])[0]
    behind = _colour()
    picture = choices([_plain, _gradient, _photo], [16, 1.5, 2.5] if mask else [1, 1, 5])[0](size, behind)
    room = min(size)
    if random() < 0.3:
        room *= uniform(0.6, 1)
        behind = _plate(picture, room, behind, filled_with_photo=mask is None)
        room *= uniform(0.25, 0.65)
    else:
        room *= uniform(0.25, 0.65) if random() < 0.7 else uniform(0.65, 1)
    if mask and room < 0.6 * side and random() < 0.12:
        mask, room = _captioned(mask, fonts), min(size) * uniform(0.65, 0.95)
    if mask:
        _stamp(picture, mask, room, _against(behind))
    _clutter(picture, room)
    return _degraded(picture)


def lettering(fonts: tuple[Path, ...]) -> Image.Image:
    """The mask of an initial, a number or a short word. An X, an i and their like are icons too."""
    alphabet = choice([string.ascii_uppercase, string.ascii_letters, string.digits])
    text = "".join(choices(alphabet, k=choice([1, 1, 1, 2, 2, 3, 4, 6])))
    if text in ("X", "x", "i", "v", "V", "II", "ll"):
        return lettering(fonts)
    mask = Image.new("L", (330, 90))
    ImageDraw.Draw(mask).text((10, 10), text, 255, _font(choice(fonts)))
    return mask.crop(mask.getbbox())


def _captioned(mask: Image.Image, fonts: tuple[Path, ...]) -> Image.Image:
    """With a word below it, as in a tab that is drawn as one picture."""
    word = "".join(choices(string.ascii_lowercase, k=randint(3, 9))).title()
    both, icon = Image.new("L", (400, 180)), ImageOps.contain(mask, (100, 100))
    both.paste(icon, (200 - icon.width // 2, 100 - icon.height))
    font = _font(choice(fonts)).font_variant(size=randint(28, 56))
    ImageDraw.Draw(both).text((200, randint(100, 125)), word, 255, font, "ma")
    return both.crop(both.getbbox())


def widget() -> Image.Image:
    """The mask of a checkbox, a radio button, a switch or a swatch, whose state is no name."""
    mask = Image.new("L", (130, 64))
    draw, line, kind = ImageDraw.Draw(mask), randint(3, 8), randint(0, 4)
    filled = choice([255, None])
    if kind < 2:
        draw.rounded_rectangle((0, 0, 63, 63), randint(0, 16), filled, 255, line)
        if kind:
            draw.line([(12, 32), (26, 46), (52, 18)], 0 if filled else 255, line + 1)
    elif kind < 4:
        draw.ellipse((0, 0, 63, 63), filled if kind == 2 else None, 255, line)
        if kind == 3:
            draw.circle((32, 32), randint(12, 20), 255)
    else:
        inset = choice([0, 10])
        draw.rounded_rectangle((0, inset, 110, 63 - inset), 32, randint(70, 200))
        draw.circle((choice([32, 79]), 32), 31 if inset else 24, 255 if inset else choice([0, 255]))
    return mask.crop(mask.getbbox())


@cache
def _font(file: Path) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(file, 48)


def _colour() -> Colour:
    if random() < 0.4:
        return (randint(0, 255), randint(0, 255), randint(0, 255))
    return (choice([randint(235, 255), randint(0, 50), 255, randint(0, 255)]),) * 3


def _against(behind: Colour) -> Colour:
    """A colour that can be seen on the other."""
    while abs(sum(colour := _colour()) - sum(behind)) < 150:
        pass
    return colour


def _plain(size: tuple[int, int], colour: Colour) -> Image.Image:
    return Image.new("RGB", size, colour)


def _gradient(size: tuple[int, int], colour: Colour) -> Image.Image:
    return _blotches(size, colour, 2, uniform(5, 30))


def _photo(size: tuple[int, int], colour: Colour) -> Image.Image:
    """Blotches at two scales and a few hard edges stand in for a photograph or a map."""
    picture = _blotches(size, colour, randint(2, 6), uniform(15, 70))
    draw = ImageDraw.Draw(picture)
    for _ in range(randint(0, 6)):
        points = [(uniform(-0.3, 1.3) * size[0], uniform(-0.3, 1.3) * size[1]) for _ in range(randint(2, 5))]
        shade = randint(-70, 70)
        draw.polygon(points, tuple(min(255, max(0, part + shade + randint(-20, 20))) for part in colour))
    return Image.blend(picture, _blotches(size, colour, randint(8, 40), uniform(10, 70)), uniform(0, 0.5))


def _blotches(size: tuple[int, int], colour: Colour, count: int, spread: float) -> Image.Image:
    noise = np.random.randn(count, count, 1) + 0.4 * np.random.randn(count, count, 3)
    small = Image.fromarray((colour + spread * noise).clip(0, 255).astype(np.uint8))
    return small.resize(size, Image.Resampling.BICUBIC)


def _plate(picture: Image.Image, width: float, behind: Colour, filled_with_photo: bool) -> Colour:
    """Draw a disc, a ring or a rounded square, and return the colour inside it."""
    across = width * (uniform(1, 1.9) if random() < 0.15 else 1)
    shape = Image.new("L", (2 * picture.width, 2 * picture.height))
    x, y = picture.size
    box, radius = (x - across, y - width, x + across, y + width), width * choice([1, 1, 1, uniform(0.1, 0.6)])
    if random() < 0.2:
        ImageDraw.Draw(shape).rounded_rectangle(box, radius, None, 255, randint(1, 6))
        picture.paste(_colour(), mask=shape.reduce(2))
        return behind
    ImageDraw.Draw(shape).rounded_rectangle(box, radius, 255)
    shape, colour = shape.reduce(2), _colour()
    if random() < 0.4:
        shadow = shape.filter(ImageFilter.BoxBlur(3)).point(lambda opacity: opacity // 4)
        picture.paste((0, 0, 0), (0, 2), shadow)
    fill = _photo if filled_with_photo else choices([_plain, _gradient], [8, 1])[0]
    picture.paste(fill(picture.size, colour), mask=shape)
    return colour


def _stamp(picture: Image.Image, mask: Image.Image, width: float, colour: Colour) -> None:
    if random() < 0.25:
        thicker_or_thinner = choice([ImageFilter.MaxFilter, ImageFilter.MinFilter])(3)
        changed = ImageOps.expand(mask, 1).filter(thicker_or_thinner)
        mask = changed if np.mean(changed) > 0.4 * np.mean(mask) else mask
    scale = max(width, 12) / max(mask.size)
    size = [max(1, round(side * scale * uniform(0.9, 1.1))) for side in mask.size]
    corner = [
        round((whole - part) * uniform(0.35, 0.65)) for whole, part in zip(picture.size, size, strict=True)
    ]
    picture.paste(colour, corner, mask.resize(size, Image.Resampling.BILINEAR))


def _clutter(picture: Image.Image, width: float) -> None:
    """A badge on the glyph, and a divider, a tab's underline or a neighbour at an edge."""
    draw, (right, bottom) = ImageDraw.Draw(picture), picture.size
    if random() < 0.07:
        centre = (right / 2 + width * uniform(0.3, 0.6), bottom / 2 - width * uniform(0.3, 0.6))
        radius = width * uniform(0.12, 0.4)
        draw.circle(centre, radius, choice([(230, 40, 40), _colour()]))
        if radius > 6:
            draw.text(centre, str(randint(1, 9)), "white", anchor="mm")
    if random() < 0.07:
        x, y, reach = choice([0, right]), choice([0, bottom]), min(picture.size) * uniform(0.1, 0.35)
        across, down = reach * uniform(0.2, 1.3), reach * uniform(0.2, 1.3)
        choice([draw.ellipse, draw.rectangle])((x - across, y - down, x + across, y + down), _colour())
    if random() < 0.12:
        thick = choice([0, 0, 1, 2, randint(2, 9)])
        edges = [(0, bottom - 1 - thick, right, bottom), (0, 0, right, thick), (0, 0, thick, bottom)]
        draw.rectangle(choice([*edges, edges[0], (right - 1 - thick, 0, right, bottom)]), _colour())


def _degraded(picture: Image.Image) -> Image.Image:
    if random() < 0.25:
        scale = uniform(0.5, 0.9)
        picture = picture.resize([round(side * scale) for side in picture.size])
    if random() < 0.3:
        picture.save(file := io.BytesIO(), "JPEG", quality=randint(45, 95))
        picture = Image.open(file)
    return picture
