"""Small documents made on the spot."""

from io import BytesIO

import docx
from hwpx import HwpxDocument

SIZE = 10
PICTURE = "q 500 0 0 700 40 40 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q"
PROSE = "현장 체험 학습은 과학관으로 갑니다. 도시락과 물을 꼭 챙겨 오세요."


def words(x, y, text, spacing=0):
    """Square characters, stroked: the font has no shapes, and PDFium skips what has no size."""
    return f"BT /F {SIZE} Tf 2 Tr {spacing} Tc {x} {y} Td <{text.encode('utf-16-be').hex()}> Tj ET "


def cell(x, y, width, height, *lines):
    top = y + height - 14
    return f"{x} {y} {width} {height} re S " + "".join(
        words(x + 3, top - 14 * number, line) for number, line in enumerate(lines)
    )


def pdf(*pages, trailer="", rotate=0):
    def stream(content):
        return f"<< /Length {len(content)} >>\nstream\n{content}\nendstream"

    ranges = " ".join(f"<{high:02x}00> <{high:02x}ff> <{high:02x}00>" for high in range(256))
    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 842 842] /Rotate {rotate} >>",
        "<< /Type /Font /Subtype /Type0 /BaseFont /Plain /Encoding /Identity-H /ToUnicode 4 0 R "
        "/DescendantFonts [<< /Type /Font /Subtype /CIDFontType2 /BaseFont /Plain /DW 1000 "
        "/FontDescriptor << /FontName /Plain /Flags 4 /Ascent 800 /Descent -200 >> >>] >>",
        stream(f"begincmap 256 beginbfrange {ranges} endbfrange endcmap"),
    ]
    for content in pages:
        resources = "/Resources << /Font << /F 3 0 R >> >>"
        objects.append(f"<< /Type /Page /Parent 2 0 R {resources} /Contents {len(objects) + 2} 0 R >>")
        objects.append(stream(content))
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R {trailer} >>\n%%EOF".encode()


def locked_pdf():
    key = f"<{'ab' * 32}>"
    return pdf(
        words(50, 700, PROSE),
        trailer=f"/Encrypt << /Filter /Standard /V 1 /R 2 /O {key} /U {key} /P -4 >> /ID [<01> <01>]",
    )


def word_file(build):
    document, saved = docx.Document(), BytesIO()
    build(document)
    document.save(saved)
    return saved.getvalue()


def hangul_file(build, path):
    """HWPX or HWP, by the path's suffix."""
    document = HwpxDocument.new()
    build(document)
    document.save_to_path(path)
    return path.read_bytes()
