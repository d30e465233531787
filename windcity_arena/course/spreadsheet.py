"""Reads a table as a spreadsheet saves it: any of the usual separators and encodings, with stray space."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator

from windcity_arena.base import InputError, Warn, composed, decode

Row = tuple[int, list[str]]
"""A line's number, and its cells."""

_SEPARATORS = "\t;|,"
"""The likeliest first, if a line has several: a comma also stands in `Surname, first name`."""
_LONGEST_SNIFFED = 2_000
_NO_SEPARATOR = "\x1f"  # a character that nobody types
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def table_text(data: bytes, source: str, warn: Warn) -> str:
    if data.startswith(_WORKBOOK_MARKS):
        raise InputError(f"{source}: this is a workbook. Save it as CSV UTF-8.")
    text = decode(data, source, warn)
    text = re.sub(r"(?m)^```\w*$", "", text.rstrip("\x1a\0"))  # a code fence that was pasted along
    return re.sub(r"\A\"?sep=.\"?[,;\t]*(?=\n)", "", text, flags=re.IGNORECASE)


def separator_of(line: str) -> str | None:
    """None if the line is one cell."""
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_SEPARATORS)
    try:
        return sniffer.sniff(line[:_LONGEST_SNIFFED], _SEPARATORS).delimiter
    except csv.Error:
        return None


def cells_of(line: str) -> list[str]:
    """One line's cells, by its own separator."""
    return next(csv.reader([line[:_LONGEST_SNIFFED]], delimiter=separator_of(line) or _NO_SEPARATOR))


def rows(text: str, separator: str | None, source: str) -> Iterator[Row]:
    """The rows that are not empty."""
    reader = csv.reader(io.StringIO(text), delimiter=separator or _NO_SEPARATOR, skipinitialspace=True)
    line, is_unbalanced = 1, text.count('"') % 2 == 1
    try:
        for cells in reader:
            if is_unbalanced and any("\n" in cell for cell in cells):
                raise InputError(
                    f"{source}, line {line}: a quotation mark is not closed. Close or remove it."
                )
            if any(cleaned := [_cleaned(cell) for cell in cells]):
                yield line, cleaned
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{source}, line {line}: this is not CSV ({error}). Save it as CSV UTF-8.") from None


def typed_rows(text: str, separator: str) -> dict[int, list[str]]:
    """Each row's cells with nothing tidied, by the number of its line. Call `rows` first, to find errors."""
    reader, line, found = csv.reader(io.StringIO(text), delimiter=separator), 1, {}
    for cells in reader:
        found[line], line = cells, reader.line_num + 1
    return found


def squashed(name: str) -> str:
    """Without case, accents, spaces and punctuation, as Canvas writes a name in a file's."""
    letters = unicodedata.normalize("NFKD", name).casefold()
    return "".join(
        c for c in letters if unicodedata.category(c)[0] in "LNM" and not "\u0300" <= c <= "\u036f"
    )


def _cleaned(cell: str) -> str:
    cell = " ".join(composed(cell).replace("\ufeff", "").replace("\u200b", "").split())
    return formula[1] if (formula := re.fullmatch(r'="(.*)"', cell)) else cell  # Excel's way to keep `007`
