"""The test corpus: other people's files, read in place and never copied into the project."""

import json
import os
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]
CORPUS = Path(os.environ.get("OLDBONES_CORPUS", REPOSITORY.parent / "shared" / "corpus"))
PRESENT = (CORPUS / "expected.json").exists()
EXPECTED = json.loads((CORPUS / "expected.json").read_text()) if PRESENT else {}

needs_corpus = pytest.mark.skipif(
    not PRESENT, reason=f"the corpus is absent from {CORPUS}; set OLDBONES_CORPUS to its folder"
)


def corpus_files(*extensions):
    """Parameters for a test: each file with one of the extensions, or one clear skip."""
    if not PRESENT:
        return [pytest.param(None, marks=needs_corpus, id="corpus")]
    paths = sorted(path for path in CORPUS.rglob("*") if path.suffix.lower() in extensions)
    return [pytest.param(path, id=path.name) for path in paths]


def corpus_file(name):
    """The one file of that name. The test skips where the corpus is absent."""
    if not PRESENT:
        pytest.skip(needs_corpus.kwargs["reason"])
    (path,) = CORPUS.rglob(name)
    return path


def expected(path):
    return EXPECTED.get(path.relative_to(CORPUS).as_posix(), {})
