"""Text in any language: what language it is, its terms and sentences, and the competitors that it names."""

from pipeline.text.language import detect_language
from pipeline.text.names import Matcher
from pipeline.text.splitting import sentences
from pipeline.text.words import COMPETITOR, readable_terms, terms

# Raise it with any change to what this package makes of a text: `prepare` then redoes the archive's words.
VERSION = 4

__all__ = ["COMPETITOR", "VERSION", "Matcher", "detect_language", "readable_terms", "sentences", "terms"]
