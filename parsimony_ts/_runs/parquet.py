"""Parquet, which is how Hugging Face stores data sets. It needs the extra `parquet`."""

from collections.abc import Collection, Iterator
from pathlib import Path

from parsimony_ts._errors import InputError
from parsimony_ts._runs.fields import Row
from parsimony_ts._text import patch_bytes, read_bytes


def parquet_rows(path: Path, columns: Collection[str]) -> Iterator[tuple[str, Row]]:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise InputError(f"{path}: is Parquet; to read it, install pyarrow (the extra `parquet`)") from None
    data = patch_bytes(read_bytes(path), str(path))
    if len(data) < 12 or not data.endswith(b"PAR1"):
        raise InputError(f"{path}: the Parquet file is cut off")
    try:
        file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(data))
        present = [name for name in columns if name in file.schema_arrow.names]
        rows = file.read(columns=present, use_threads=False).to_pylist()
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        raise InputError(f"{path}: the Parquet file is damaged ({error})") from None
    return ((f"{path}, row {number}", row) for number, row in enumerate(rows, 1))
