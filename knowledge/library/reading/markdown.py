"""Markdown, reduced to its text without the markup."""

import html
import re
from collections.abc import Iterator

import nh3
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from knowledge.library.reading import tables
from knowledge.library.reading.base import Block, Reading, tidy
from knowledge.library.reading.plain import text_of

_FRONT_MATTER = re.compile(r"\A---\s*\n\w+:.*?\n---\s*\n", re.DOTALL)
# "<보기>" and "<Example>" are text. Only comments and the tags that people really write are markup.
_MARKUP = re.compile(
    r"<!--|</?(?:br|p|div|span|b|i|u|em|strong|su[bp]|a|img|font|mark|center)\b", re.IGNORECASE
)


def read(data: bytes) -> Reading:
    return Reading(blocks_in(_FRONT_MATTER.sub("", text_of(data).removeprefix("\ufeff"))))


def blocks_in(text: str) -> list[Block]:
    return list(_blocks(SyntaxTreeNode(MarkdownIt("commonmark").enable("table").parse(text))))


def _blocks(parent: SyntaxTreeNode) -> Iterator[Block]:
    for node in parent.children:
        if node.type == "heading":
            yield from _block(_words(node), int(node.tag[1]))
        elif node.type == "paragraph":
            yield from _block(("" if node.previous_sibling else _marker(parent)) + _words(node))
        elif node.type == "table":
            yield from tables.rows_of(_cells(node))
        elif node.type in ("fence", "code_block", "html_block"):
            text = _without_tags(node.content) if node.type == "html_block" else node.content
            yield from (block for line in text.splitlines() for block in _block(line))
        else:
            yield from _blocks(node)


def _marker(parent: SyntaxTreeNode) -> str:
    if parent.type != "list_item":
        return ""
    return f"{parent.info}. " if parent.info else "• "


def _cells(table: SyntaxTreeNode) -> list[tables.Cell]:
    rows = [row for part in table.children for row in part.children]
    return [
        tables.Cell(number, column, _block(_words(cell)), is_header=cell.type == "th")
        for number, row in enumerate(rows)
        for column, cell in enumerate(row.children)
    ]


def _block(text: str, level: int = 0) -> list[Block]:
    return [Block(text, level=level)] if (text := tidy(text)) else []


def _words(node: SyntaxTreeNode) -> str:
    if node.type in ("softbreak", "hardbreak"):
        return " "
    if node.type == "html_inline" and _MARKUP.match(node.content):
        return " " if node.content.lower().startswith(("<br", "<su")) else ""
    return "".join(map(_words, node.children)) if node.children else node.content


def _without_tags(markup: str) -> str:
    return html.unescape(nh3.clean(markup.replace("><", "> <"), tags=set()))
