"""Numbers for what a result can depend on. Two things may share one, which costs only some work done again."""

from zlib import crc32


def key_of(*texts: str) -> int:
    return crc32("\n".join(texts).encode(errors="surrogatepass"))


def file_key(path: str) -> int:
    """Every byte of a file."""
    return key_of("file", path)


def word_key(word: str) -> int:
    """That no more code in the project holds a word."""
    return key_of("word", word)


def local_word_key(path: str, word: str) -> int:
    """That no more code in one file holds a word."""
    return key_of("word", path, word)


def top_word_key(path: str, word: str) -> int:
    """That no more code outside the functions of one file holds a word."""
    return key_of("top", path, word)


def module_key(name: str) -> int:
    """Which modules have a last name."""
    return key_of("module", name)


LISTING = key_of("listing")  # which files the project has
