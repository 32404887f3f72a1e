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
