"""Keeps users' text from being read as Markdown."""

import re

PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit turns these into emoji, icons, arrows and links even when they are escaped.
REWRITTEN = re.compile(r":(?=\S)|[<>-](?=[-=>])|~(?==)|(?<=www)(?=\.)|@", re.IGNORECASE)
WORD_JOINER = "\u2060"


def as_text(text: str) -> str:
    broken_up = REWRITTEN.sub(rf"\g<0>{WORD_JOINER}", " ".join(text.split()))
    return PUNCTUATION.sub(r"\\\g<0>", broken_up)
