"""How well and how fast the library answers with no chat model, beside plain bigram BM25.

    python benchmarks/library.py [FOLDER ...] [--banks FOLDER FILE] [--autorag FOLDER] [--speed FOLDER FILE]

Each FOLDER holds any of:
  documents/ with questions.jsonl: `question`, and `answers` of which the answer must contain one (spaces,
    case and | aside), or none if it must be declined
  conversations.jsonl: `turns`, each like such a question
  claims.jsonl: `source`, `text`, `label`, and perhaps a finer `relation`
--banks takes savings terms, and questions with `kind` (fact, which_products or unanswerable) and `evidence`
(`file`, `page`, and `product` where the question asks which). --autorag takes the folder with autorag-ko's
two parquet files, and needs pyarrow. --speed takes documents, and lines with a `question`.
Runs on a temporary database, with the configured reading models.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import django
from django.core.management import call_command

sys.path.insert(0, str(Path(__file__).parent.parent))


def measure(options: argparse.Namespace) -> None:
    from benchmarks.library_runs import accuracy, speed

    call_command("migrate", verbosity=0)
    if options.speed:  # First, while the reading process is still cold.
        speed.measure(*options.speed)
    for folder in options.folders:
        if (folder / "questions.jsonl").exists():
            accuracy.measure_questions(folder)
        if (folder / "claims.jsonl").exists():
            accuracy.measure_claims(folder / "claims.jsonl")
    if options.banks:
        accuracy.measure_banks(*options.banks)
    if options.autorag:
        accuracy.measure_autorag(options.autorag)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="*")
    parser.add_argument("--banks", type=Path, nargs=2)
    parser.add_argument("--autorag", type=Path)
    parser.add_argument("--speed", type=Path, nargs=2)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(TUTORGATE_HOME=home, DATABASE_URL="", REDIS_URL="", GENERATOR="null")
        os.environ["DJANGO_SETTINGS_MODULE"] = "tutorproject.settings"
        django.setup()
        measure(options)


if __name__ == "__main__":
    main()
