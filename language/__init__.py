"""Text to acts, given a vocabulary."""

from shopwalker.language.message import Listed
from shopwalker.language.reader import Reader, Reading
from shopwalker.language.settings import ReaderSettings

__all__ = ["Listed", "Reader", "ReaderSettings", "Reading"]
