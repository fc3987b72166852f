"""Pictures that tell who took them and where, in every place that their format has for it."""

import io
import struct

import numpy as np
from PIL import Image, PngImagePlugin

SECRET = b"Ada Private"
PIXELS = np.random.default_rng(1).integers(0, 256, (16, 32, 3), np.uint8)
KINDS = {".jpg": "JPEG", ".png": "PNG", ".webp": "WEBP", ".tif": "TIFF", ".tga": "TGA"}


def photograph(suffix, pixels=PIXELS, **options):
    exif, text, file = Image.Exif(), PngImagePlugin.PngInfo(), io.BytesIO()
    exif[0x013B], exif[0x0112] = SECRET.decode(), 3  # the artist, and "upside down"
    if suffix != ".tif":
        exif[0x8825] = {0x12: SECRET.decode()}  # in the GPS tags
    text.add_text("Author", SECRET.decode())
    text.add_itxt("Comment", SECRET.decode())
    tags = {"exif": exif, "xmp": SECRET, "comment": SECRET, "pnginfo": text, "id_section": SECRET}
    Image.fromarray(pixels).save(file, KINDS[suffix], **tags, **options)
    data = file.getvalue()
    if suffix == ".jpg":
        iptc, thumbnail = b"Photoshop 3.0\0" + SECRET, b"JFXX\0\x10\xff\xd8" + SECRET + b"\xff\xd9"
        extra = [
            struct.pack(">HH", code, len(body) + 2) + body
            for code, body in {0xFFED: iptc, 0xFFE0: thumbnail}.items()
        ]
        data = data[:20] + b"".join(extra) + data[20:]
    return data + SECRET * (suffix in (".jpg", ".png"))
