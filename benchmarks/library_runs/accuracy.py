"""How often the library answers right and declines rightly with no chat model, and how it judges claims."""

import io
import json
import math
import re
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean, median

from django.core.management import call_command

from agents.management.commands.ask import Conversation
from benchmarks.library_runs.baseline import plain_bm25
from benchmarks.library_runs.shelving import imported, read_cases
from knowledge.library import finding
from knowledge.library.finding import sources_of
from knowledge.library.search.shelf import Shelf

Marks = dict[str, list[float]]


def report(name: str, marks: Marks) -> None:
    print(f"{name}: " + ", ".join(f"{what} {mean(each):.3f} of {len(each)}" for what, each in marks.items()))


def holds(text: str, case: dict) -> bool:
    shown, *answers = (re.sub(r"[\s|]", "", each).casefold() for each in [text, *case["answers"]])
    return any(answer in shown for answer in answers)


def is_right(result: dict, case: dict) -> bool:
    return holds(result["answer"], case) if case["answers"] else not result["answerable"]


def measure_questions(folder: Path) -> None:
    library, marks, lengths = imported(folder / "documents"), defaultdict(list), []
    entries = Shelf(sources_of(library)).entries
    plain = plain_bm25([entry.text for entry in entries])
    for case in read_cases(folder / "questions.jsonl"):
        result = Conversation(library).ask(case["question"])
        marks["right" if case["answers"] else "unanswerable declined"].append(is_right(result, case))
        lengths += [len(result["answer"])] * result["answerable"]
        if case["answers"]:
            first = entries[plain(case["question"])[0]].excerpt
            marks["BM25's first excerpt right"].append(holds("".join(first.cells) or first.quote, case))
    for case in read_cases(file) if (file := folder / "conversations.jsonl").exists() else []:
        conversation = Conversation(library)
        _first, *later = [is_right(conversation.ask(turn["question"]), turn) for turn in case["turns"]]
        marks["later turns right"] += later
    report(f"{folder.name} (median answer {median(lengths):.0f} characters)", marks)


def measure_claims(file: Path) -> None:
    out, marks = io.StringIO(), defaultdict(list)
    call_command("label_texts", "support", file, stdout=out)
    for case, line in zip(read_cases(file), out.getvalue().splitlines(), strict=True):
        marks[case.get("relation", case["label"])].append(json.loads(line)["label"] == "supported")
    report(f"{file.parent.name}, claims shown", marks)


def measure_banks(folder: Path, file: Path) -> None:
    library, ours, baseline = imported(folder), defaultdict(list), defaultdict(list)
    passages = [(source.name, passage) for source in sources_of(library) for passage in source.passages]
    plain = plain_bm25([passage.text for _name, passage in passages])
    for case in read_cases(file):
        result = Conversation(library).ask(case["question"])
        ours["others declined" if case["evidence"] else "unanswerable declined"].append(
            not result["answerable"]
        )
        mark_ranking(
            ours, case, [(each["file"], each["page"]) for each in result["passages"]], result["documents"]
        )
        pages = list(dict.fromkeys((passages[at][0], passages[at][1].page) for at in plain(case["question"])))
        mark_ranking(baseline, case, pages, list(dict.fromkeys(name for name, _page in pages)))
    report("banks, TutorGate", ours)
    report("banks, BM25", baseline)


def mark_ranking(marks: Marks, case: dict, pages: list[tuple[str, int]], files: list[str]) -> None:
    if case["kind"] == "fact":
        right = {(each["file"], each["page"]) for each in case["evidence"]}
        marks["page in top 5"].append(not right.isdisjoint(pages[:5]))
        marks["page first"].append(not right.isdisjoint(pages[:1]))
    elif case["kind"] == "which_products":
        products = {each["file"]: each["product"] for each in case["evidence"]}
        listed = {products[file] for file in files[:5] if file in products}
        marks["which products"].append(len(listed) / min(5, len(set(products.values()))))


def measure_autorag(folder: Path) -> None:
    """Each passage is imported as a text file, and the files are ranked by their best passage."""
    from pyarrow.parquet import read_table

    rows = read_table(folder / "ocr_corpus_v3.parquet").to_pylist()
    with tempfile.TemporaryDirectory() as files:
        for at, row in enumerate(rows):
            Path(files, f"{at:04}.txt").write_text(row["contents"], encoding="utf-8")
        library = imported(Path(files))
    plain, marks = plain_bm25([row["contents"] for row in rows]), defaultdict(list)
    for case in read_table(folder / "qa_v4.parquet").to_pylist():
        found = dict.fromkeys(int(hit.file[:4]) for hit in finding.search(library, case["query"]))
        for name, places in [("TutorGate", found), ("BM25", plain(case["query"])[:10])]:
            ranked, right = [rows[at]["doc_id"] for at in places], case["retrieval_gt"][0][0]
            marks[name].append(1 / math.log2(ranked.index(right) + 2) if right in ranked else 0)
    report("autorag-ko, nDCG@10", marks)
