"""A teacher's picture is drawn again from its pixels, so that nothing else in her file reaches a pupil."""

from io import BytesIO
from uuid import uuid4

from django.core.files.base import ContentFile, File
from django.utils.translation import gettext as _
from PIL import Image, ImageOps

from core.errors import Refusal

FORMATS = ["JPEG", "PNG", "WEBP", "GIF"]
MAX_MEGABYTES = 15
MAX_MEGAPIXELS = 52
STORED_SIDE = 1600


def read_picture(upload: File) -> ContentFile:
    """Upright, without EXIF, and small enough for a classroom's wifi. Its name cannot be guessed."""
    too_large = Refusal(
        _("A picture can have up to %(megabytes)d MB and %(megapixels)d megapixels.")
        % {"megabytes": MAX_MEGABYTES, "megapixels": MAX_MEGAPIXELS}
    )
    if upload.size > MAX_MEGABYTES * 1024**2:
        raise too_large
    try:
        with Image.open(upload, formats=FORMATS) as image:
            if image.width * image.height > MAX_MEGAPIXELS * 10**6:
                raise too_large
            # A drawing's thin lines would blur as a JPEG.
            extension = "png" if image.format in ("PNG", "GIF") else "jpeg"
            page = _on_white(image)
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError):
        raise Refusal(_("This file is not a JPEG, PNG, WebP or GIF picture, or it is damaged.")) from None
    page.save(data := BytesIO(), extension, quality=88)
    return ContentFile(data.getvalue(), name=f"{uuid4().hex}.{extension}")


def _on_white(image: Image.Image) -> Image.Image:
    image.draft(None, (STORED_SIDE, STORED_SIDE))  # A large JPEG is decoded at a fraction of its size.
    upright = ImageOps.exif_transpose(image)
    if upright.mode == "I;16":  # Converting would clip a scanner's greys to white.
        upright = upright.point(lambda grey: grey / 256)
    upright = upright.convert("RGBA")
    upright.thumbnail((STORED_SIDE, STORED_SIDE))
    page = Image.new("RGB", upright.size, "white")
    page.paste(upright, mask=upright)
    return page
