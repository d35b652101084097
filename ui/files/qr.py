"""A link as a QR code, made here and not by a service."""

import segno


def qr_image(url: str) -> str:
    """An SVG as a data URI. It is black on white in either theme, which is what cameras read best."""
    code = segno.make(url, error="l", micro=False)
    return code.svg_data_uri(light="white", border=3, omitsize=True)
