import base64
import io

import pytest
from PIL import ExifTags
from PIL import Image as pillow

from agent_profile.core.errors import UserError
from agent_profile.core.messages import Image
from agent_profile.host.pictures import MAX_IMAGE_BYTES, fitted, picture


def test_content_tells_the_type():
    assert picture(base64.encodebytes(b"\xff\xd8\xff" + b"x" * 100).decode()).mime_type == "image/jpeg"


@pytest.mark.parametrize(("start", "size"), [(b"BM", 9), (b"<svg", 9), (b"", 0), (b"GIF89a", MAX_IMAGE_BYTES)])
def test_what_a_provider_would_refuse_is_refused_first(start, size):
    with pytest.raises(UserError, match="PNG"):
        picture(base64.b64encode(start + b"x" * size).decode())


def test_a_photo_that_is_sent_smaller_stays_upright():
    exif, saved = pillow.Exif(), io.BytesIO()
    exif[ExifTags.Base.Orientation] = 6  # Turned by a quarter.
    pillow.new("RGB", (4000, 1000)).save(saved, "JPEG", exif=exif)
    sent = fitted(Image(base64.b64encode(saved.getvalue()).decode(), "image/jpeg"))
    assert pillow.open(io.BytesIO(base64.b64decode(sent.data))).size == (500, 2000)
