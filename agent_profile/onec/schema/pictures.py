"""The platform's own pictures, and the files that a picture can be made of."""

import re

STANDARD_PICTURE = re.compile("StdPicture[.][A-Za-z0-9]+")
PICTURE_SUFFIXES = (".png", ".svg", ".jpg", ".jpeg", ".gif", ".bmp", ".ico", ".zip")
