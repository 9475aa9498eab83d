"""The plain stack: langdetect, NLTK and sentence-transformers. It runs in an environment of its own, with PyTorch."""

import json
import sys
from functools import cache
from pathlib import Path

import numpy as np
from langdetect import DetectorFactory, LangDetectException, detect
from nltk import wordpunct_tokenize
from nltk.stem.snowball import SnowballStemmer
from sentence_transformers import SentenceTransformer

STEMMERS = {"en": "english", "de": "german", "es": "spanish", "fr": "french", "it": "italian", "ru": "russian"}
stemmer = cache(SnowballStemmer)


def words(text: str) -> list[str]:
    try:
        language = detect(text[:400])
    except LangDetectException:
        return []
    tokens = wordpunct_tokenize(text.lower())
    return list(map(stemmer(STEMMERS[language]).stem, tokens)) if language in STEMMERS else tokens


def main(rows: Path, model: str, output: Path) -> None:
    DetectorFactory.seed = 0
    items = map(json.loads, rows.read_text(encoding="utf-8").splitlines())
    texts = [". ".join(filter(None, (item["title"], item["text"]))) for item in items]
    print(sum(len(words(text)) for text in texts), "words", file=sys.stderr)
    encoder = SentenceTransformer(model, device="cpu")
    encoder.max_seq_length = 128
    np.save(output, encoder.encode([text[:1024] for text in texts], normalize_embeddings=True))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
