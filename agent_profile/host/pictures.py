"""Pictures from other programs. A provider refuses every later request of a session over one that it cannot read."""

import base64
import io
import re
from functools import lru_cache

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.core.messages import Image

MAX_IMAGE_BYTES = 4 * 2**20
# Claude's limits: on a side once a request has over 20 images, and on one image as base64.
_LONGEST_SIDE = 2000
_MOST_CHARACTERS = 5_000_000
_MOST_PIXELS = 80_000_000
SIGNATURE = re.compile(
    rb"(?P<png>\x89PNG\r\n)|(?P<jpeg>\xff\xd8\xff)|(?P<gif>GIF8[79]a)|(?P<webp>RIFF....WEBP)", re.DOTALL
)


def picture(encoded: str) -> Image:
    """From base64. Its content tells its type, whatever it was called."""
    try:
        data = base64.b64decode(encoded)
    except ValueError:
        data = b""
    if not (kind := SIGNATURE.match(data)) or len(data) > MAX_IMAGE_BYTES:
        raise UserError(phrase("servers.bad_picture", limit=MAX_IMAGE_BYTES // 2**20))
    return Image(base64.b64encode(data).decode(), f"image/{kind.lastgroup}")


@lru_cache(maxsize=256)
def fitted(image: Image) -> Image:
    """A copy that every provider takes, the same each time. A picture that cannot be read is left to the provider."""
    from PIL import Image as pillow
    from PIL import ImageOps

    try:
        with pillow.open(io.BytesIO(base64.b64decode(image.data)), formats=("PNG", "JPEG", "GIF", "WEBP")) as opened:
            fits = max(opened.size) <= _LONGEST_SIDE and len(image.data) <= _MOST_CHARACTERS
            if fits or opened.width * opened.height > _MOST_PIXELS:
                return image
            upright = ImageOps.exif_transpose(opened)  # The copy has no EXIF to turn a phone's photo by.
            smaller = upright.convert("RGBA" if opened.has_transparency_data else "RGB")
        smaller.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    except (OSError, ValueError, SyntaxError, pillow.DecompressionBombError):
        return image
    output = io.BytesIO()
    smaller.save(output, "PNG")
    if len(encoded := base64.b64encode(output.getvalue())) <= _MOST_CHARACTERS:
        return Image(encoded.decode(), "image/png")
    output = io.BytesIO()
    smaller.convert("RGB").save(output, "JPEG", quality=80)
    return Image(base64.b64encode(output.getvalue()).decode(), "image/jpeg")
