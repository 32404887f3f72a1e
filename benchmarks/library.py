"""How well and how fast a library is searched, beside plain bigram BM25.

    python benchmarks/library.py --documents FOLDER --questions FILE [--autorag FOLDER] [--embeddings MODEL]

FILE has a JSON object on each line: `question`, `kind` (fact, which_products or unanswerable) and
`evidence` (`file`, `page`, and `product` where the question asks which). --autorag takes the folder with
autorag-ko's two parquet files, and needs pyarrow. --embeddings takes a sentence-transformers model.
Runs on a temporary database.
"""

import argparse
import io
import json
import math
import os
import re
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import mean
from typing import TYPE_CHECKING

import django
import numpy as np
from django.core.management import call_command

sys.path.insert(0, str(Path(__file__).parent.parent))

from knowledge.library.vectors.local import embedder

from knowledge.library.search.engine import Engine
from knowledge.library.search.records import Passage, Source

if TYPE_CHECKING:
    from knowledge.library.models import Library

Page = tuple[str, int | None]
# Ranked pages, ranked files, and whether the question was taken to be answerable.
Searcher = Callable[[str], tuple[list[Page], list[str], bool]]


def bigrams(text: str) -> list[str]:
    words = re.findall(r"\w+", text.lower())
    return [word[at : at + 2] for word in words for at in range(max(len(word) - 1, 1))]


def by_score(pages: Sequence[Page], scores: np.ndarray) -> tuple[list[Page], list[str], bool]:
    ranked = list(dict.fromkeys(pages[at] for at in np.argsort(-scores)[:100]))
    return ranked, list(dict.fromkeys(file for file, _ in ranked)), True


def plain_bm25(pages: Sequence[Page], texts: Sequence[str]) -> Searcher:
    counts = [Counter(bigrams(text)) for text in texts]
    average = mean(count.total() for count in counts)
    postings = defaultdict(dict)
    for at, count in enumerate(counts):
        damping = 1.2 * (0.25 + 0.75 * count.total() / average)
        for gram, times in count.items():
            postings[gram][at] = times * 2.2 / (times + damping)

    def search(question: str) -> tuple[list[Page], list[str], bool]:
        scores = np.zeros(len(texts))
        for posting in (postings[gram] for gram in bigrams(question)):
            rarity = math.log1p((len(texts) - len(posting) + 0.5) / (len(posting) + 0.5))
            scores[list(posting)] += rarity * np.array(list(posting.values()))
        return by_score(pages, scores)

    return search


def searchers(sources: Sequence[Source], model: str | None) -> dict[str, Searcher]:
    engine = Engine(sources)
    pages = [(source.name, passage.page) for source in sources for passage in source.passages]
    texts = [passage.text for passage in engine.passages]

    def ours(question: str, similarities: np.ndarray | None = None) -> tuple[list[Page], list[str], bool]:
        found = engine.look_up(question, None, similarities)
        return [(hit.file, hit.page) for hit in found.hits], found.documents, found.answerable

    found: dict[str, Searcher] = {"plain bigram BM25": plain_bm25(pages, texts), "TutorGate": ours}
    if model:

        def embed(batch: list[str]) -> np.ndarray:
            vectors = np.array(embedder.embed(model, batch))
            return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

        matrix = embed([f"{name}\n{text}" for (name, _), text in zip(pages, texts, strict=True)])
        found["embeddings alone"] = lambda question: by_score(pages, matrix @ embed([question])[0])
        found["TutorGate, fused"] = lambda question: ours(question, matrix @ embed([question])[0])
    return found


def judge(search: Searcher, cases: list[dict]) -> str:
    marks = defaultdict(list)
    for case in cases:
        pages, files, answerable = search(case["question"])
        evidence = case["evidence"]
        marks["others declined" if evidence else "unanswerable declined"].append(not answerable)
        if case["kind"] == "fact":
            right = {(each["file"], each["page"]) for each in evidence}
            marks["page in top 5"].append(not right.isdisjoint(pages[:5]))
            marks["page first"].append(not right.isdisjoint(pages[:1]))
        elif case["kind"] == "which_products":
            products = {each["file"]: each["product"] for each in evidence}
            listed = {products[file] for file in files[:5] if file in products}
            marks["which products"].append(len(listed) / min(5, len(set(products.values()))))
    return ", ".join(f"{name} {mean(each):.2f} of {len(each)}" for name, each in sorted(marks.items()))


def measure_autorag(folder: Path, model: str | None) -> None:
    from pyarrow.parquet import read_table

    def page_of(passage_id: str) -> Page:
        name, _, page = passage_id.rpartition(" - ")
        return name, int(page)

    files = defaultdict(list)
    for at, row in enumerate(read_table(folder / "ocr_corpus_v3.parquet").to_pylist()):
        name, page = page_of(row["doc_id"])
        files[name].append(Passage(at, page, "", None, row["contents"]))
    sources = [Source(at, name, "", passages) for at, (name, passages) in enumerate(files.items())]
    cases = read_table(folder / "qa_v4.parquet").to_pylist()
    for name, search in searchers(sources, model).items():
        gains = []
        for case in cases:
            pages, right = search(case["query"])[0][:10], page_of(case["retrieval_gt"][0][0])
            gains.append(1 / math.log2(pages.index(right) + 2) if right in pages else 0)
        print(f"autorag-ko, {name}: nDCG@10 {mean(gains):.3f}")


def milliseconds(search: Callable[[str], object], questions: Sequence[str]) -> list[float]:
    times = []
    for question in questions:
        start = time.perf_counter()
        search(question)
        times.append((time.perf_counter() - start) * 1000)
    return times


def measure_speed(library: "Library", questions: list[str], copies: int) -> None:
    """Each copy has a title of its own, so that products multiply as well as chunks."""
    from knowledge.library import finding
    from knowledge.library.models import Chunk, Library, Status

    larger, texts = Library.objects.create(name=f"{copies} copies"), []
    for source in finding.sources_of(library):
        for copy in range(copies):
            name = f"{chr(ord('갸') + copy)}{chr(ord('뷰') + copy)} {source.name}" if copy else source.name
            document = larger.documents.create(name=name, summary=source.summary, status=Status.READY)
            Chunk.objects.bulk_create(
                Chunk(document=document, position=at, page=passage.page, text=passage.text)
                for at, passage in enumerate(source.passages)
            )
            texts += [passage.text for passage in source.passages]
    first, *times = milliseconds(partial(finding.look_up, larger), [questions[0], *questions * 3])
    plain = milliseconds(plain_bm25([("", at) for at in range(len(texts))], texts), questions * 3)
    print(
        f"{len(texts)} chunks: first search {first:.0f} ms, then median {np.median(times):.0f} ms, "
        f"p95 {np.percentile(times, 95):.0f} ms (plain BM25 p95 {np.percentile(plain, 95):.0f} ms)"
    )


def measure_documents(folder: Path, cases: list[dict], model: str | None) -> None:
    from knowledge.library import finding
    from knowledge.library.models import Library

    call_command("migrate", verbosity=0)
    call_command("import_documents", str(folder), library="given", stdout=io.StringIO(), stderr=io.StringIO())
    library = Library.objects.get()
    for copies in (1, 10):
        measure_speed(library, [case["question"] for case in cases], copies)
    for name, search in searchers(finding.sources_of(library), model).items():
        print(f"{name}: {judge(search, cases)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--documents", type=Path, required=True)
    parser.add_argument("--questions", type=Path, required=True)
    parser.add_argument("--autorag", type=Path)
    parser.add_argument("--embeddings")
    options = parser.parse_args()
    cases = [json.loads(line) for line in options.questions.read_text(encoding="utf-8").splitlines()]
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(TUTORGATE_HOME=home, DATABASE_URL="", GENERATOR="null", EMBEDDINGS="")
        os.environ["DJANGO_SETTINGS_MODULE"] = "tutorproject.settings"
        django.setup()
        measure_documents(options.documents, cases, options.embeddings)
    if options.autorag:
        measure_autorag(options.autorag, options.embeddings)


if __name__ == "__main__":
    main()
