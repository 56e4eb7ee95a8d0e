"""Which files a file imports, as far as the names of modules tell."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from posixpath import basename, dirname

from parsimony_ts._errors import RejectedError
from parsimony_ts._languages import Language, language_of, suffix_of
from parsimony_ts._review.code import Code, occurrences

Words = tuple[str, ...]


def module_words(path: str) -> Words:
    """How an import names a file. Nothing can import one that has none."""
    language = language_of(path)
    return _words(module[1]) if language and (module := re.fullmatch(language.module, path)) else ()


class Modules:
    """Some files, to be looked up by how an import names them."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._paths = paths

    def named_by(self, imports: Iterable[str], importer: str) -> list[str]:
        """An import may leave out the first folders of a path, or in some languages put others before it."""
        names = {words for name in imports for words in (_words(name), module_words(name)) if words}
        places, suffix, found = (_words(importer), module_words(importer)), suffix_of(importer), set()
        for name in names:
            for path, language, own in self._by_last_word.get(name[-1], ()):
                is_near = any(here[: len(own) - 1] == own[:-1] for here in places)
                if suffix in language.kindred_suffixes and (
                    (_ends_in(own, name) and (len(name) > 1 or is_near or language.search_path))
                    or (language.prefixed_imports and _ends_in(name, own))
                ):
                    found.add(path)
        return sorted(found)

    @cached_property
    def _by_last_word(self) -> dict[str, list[tuple[str, Language, Words]]]:
        found = defaultdict(list)
        for path in self._paths:
            if (language := language_of(path)) and (own := module_words(path)):
                found[own[-1]].append((path, language, own))
        return found


def imports(code: Code, path: str, added: Container[str] = ()) -> bool:
    """An import may leave out the folders above the importer, or a first one such as `src`.

    One that is among those `added`, and names a folder too, may leave out any.
    """
    language, own, here = language_of(path), module_words(path), _words(code.path)
    if not (language and own and code.path.endswith(language.kindred_suffixes)) or path == code.path:
        return False
    for name in _imports_near(code, own[-1].encode()):
        words = module_words(name) if name.endswith(language.kindred_suffixes) else _words(name)
        if basename(path) in language.reexports and own[-1] in words:  # it runs before any module below it
            words = words[: len(words) - words[::-1].index(own[-1])]
        omitted = own[: -len(words)]
        is_near = here[: len(omitted)] == omitted or (len(words) > 1 and (len(omitted) == 1 or name in added))
        if (_ends_in(own, words) and is_near) or (language.prefixed_imports and _ends_in(words, own)):
            return True
    return False


def uses_neighbour(code: Code, other: Code, name: str) -> bool:
    """Whether it uses a name that another file shares with its folder, so that it needs no import."""
    if dirname(code.path) != dirname(other.path) or code.language is not other.language:
        return False
    return any(
        code.text[at - 1 : at] != b"." and all(tag.role != "string" and tag.name != name for tag in tags)
        for at, tags in code.mentions(name.encode())
    )


def _imports_near(code: Code, word: bytes) -> Iterator[str]:
    for parts in {code.parts(at, at + 1) for at in occurrences(word, code.text)}:
        with suppress(RejectedError):
            mentions = code.version.contrast((0, 0), code.version, parts)[1]().mentions
            yield from (mention.name for mention in mentions if mention.role == "import")


def _words(name: str) -> Words:
    return tuple(re.findall(r"[\w-]+", name))


def _ends_in(words: Words, tail: Words) -> bool:
    return words[-len(tail) :] == tail
