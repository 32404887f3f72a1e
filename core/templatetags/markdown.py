import nh3
from django import template
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

register = template.Library()

# No links or pictures: a model's answer must not lead a child elsewhere, or make a tablet fetch anything.
_parser = (
    MarkdownIt("commonmark", {"html": False, "breaks": True})
    .enable("table")
    .disable(["link", "image", "autolink", "reference"])
)


@register.filter
def markdown(text: str) -> SafeString:
    return mark_safe(nh3.clean(_parser.render(text), attributes={"ol": {"start"}}))
