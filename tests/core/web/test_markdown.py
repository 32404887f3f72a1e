import pytest

from core.templatetags.markdown import markdown


def test_emphasis_lists_and_tables_are_rendered():
    html = markdown("**굵게**\n\n3. 셋\n\n| a |\n| - |\n| 1 |")
    assert all(part in html for part in ["<strong>굵게</strong>", '<ol start="3">', "<td>1</td>"])


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "[go](http://example.com)",
        "![](http://example.com/x.png)",
        "<http://a.b>",
    ],
)
def test_html_links_and_pictures_stay_text(text):
    assert not any(tag in markdown(text) for tag in ["<script", "<a", "<img"])


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("2*3*4", "2*3*4"),
        ("5명*3일 + 2명*4일", "5명*3일 + 2명*4일"),
        ("**50%**를 **‘잔반’**은", "<strong>50%</strong>를 <strong>‘잔반’</strong>은"),
        ("*soft* and **firm**", "<em>soft</em> and <strong>firm</strong>"),
        ("**<b>**를", "<strong>&lt;b&gt;</strong>를"),
    ],
)
def test_sums_and_korean_bold_come_out_as_meant(text, html):
    assert markdown(text) == f"<p>{html}</p>\n"
