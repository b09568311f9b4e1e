"""Data frames, arrays, Parquet and rows of Python values, as cells."""

import datetime as dt
import decimal
import os
import sys
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from symbolic_models.base.columns import Column, Kind, Table
from symbolic_models.base.errors import InputError
from symbolic_models.base.files import PathLike
from symbolic_models.readers.cells import Cells, by_position, coded, distinct_names

_BLOCK_ROWS = 1024


def parquet_parts(folder: PathLike) -> list[Path]:
    """The files of a folder that Spark or pyarrow wrote, without its logs and checksums. Another folder has none."""
    top = Path(os.path.expanduser(folder))  # noqa: PTH111 (Path's own raises on an unknown user)
    if not os.path.isdir(top):  # noqa: PTH112 (Path's own raises on a name that is too long)
        return []
    if top.suffix.lower() not in (".parquet", ".pq") and not any((*top.glob("*=*"), *top.glob("_SUCCESS"))):
        return []
    parts = (file for file in top.rglob("*") if file.is_file() and file.suffix in (".parquet", ".pq", ""))
    return sorted(file for file in parts if not any(part[0] in "._" for part in file.relative_to(top).parts))


def read_parquet(file: Path | list[Path] | bytes, name: str) -> Cells:
    """Text is coded while it streams in, so its strings are never all in memory."""
    try:
        scan = pl.scan_parquet(file, glob=False, hive_partitioning=isinstance(file, list))
        names = scan.collect_schema().names()
        frame = coded(scan.rename({key: str(at) for at, key in enumerate(names)})).collect(engine="streaming")
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise InputError(f"{name} cannot be read as Parquet: {str(error).splitlines()[0]}") from None
    # pandas stores an index that has no name under this one.
    index = "__index_level_0__"
    kept = (
        (key, series) for key, series in zip(names, frame, strict=True) if key != index or not series.dtype.is_integer()
    )
    return _cells((("index" if key == index else key, series) for key, series in kept), name)


def frame_cells(source: Any) -> Cells:
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(source, pandas.DataFrame | pandas.Series):
        return _from_pandas(source.to_frame() if source.ndim == 1 else source, pandas)
    if isinstance(source, pl.DataFrame | pl.LazyFrame | pl.Series):
        frame = source.collect() if isinstance(source, pl.LazyFrame) else source
        frame = frame.to_frame() if isinstance(frame, pl.Series) else frame
        return _cells((s.name, _from_values(s.to_list()) if s.dtype == pl.Object else s) for s in frame)
    if isinstance(source, np.ndarray):
        if source.dtype.names and source.ndim == 1:
            return _cells((name, _from_array(source[name])) for name in source.dtype.names)
        columns = _columns(source if type(source) is np.ndarray else _unmasked(source))
        return _cells((f"x{at}", _from_array(column)) for at, column in enumerate(columns))
    if isinstance(source, list | tuple):
        return rows_cells(source)
    import narwhals

    other = narwhals.from_native(source, pass_through=True)
    other = other.collect() if isinstance(other, narwhals.LazyFrame) else other
    if not isinstance(other, narwhals.DataFrame):
        raise InputError(
            f"cannot read a source of type {type(source).__name__}",
            hint="give a file's name, a data frame, a 2-D array, a list of rows or a dict of sets",
        )
    return frame_cells(other.to_pandas() if other.implementation.is_pandas_like() else other.to_polars())


def boolean_table(matrix: NDArray[np.bool_]) -> Table:
    columns = {f"x{at}": Column(f"x{at}", Kind.BOOLEAN, values) for at, values in enumerate(_columns(matrix))}
    return Table(columns, len(matrix))


def rows_cells(rows: Sequence[Any], name: str = "") -> Cells:
    """Rows that are all dicts, or all lists. They may come from `csv`, so their text may be numbers."""
    rows = [row._asdict() if hasattr(row, "_asdict") else row for row in rows]
    if all(isinstance(row, Mapping) for row in rows):
        keys = dict.fromkeys(key for row in rows for key in row)
        return _cells(((key, _from_values([row.get(key) for row in rows])) for key in keys), name, all_text=True)
    if all(isinstance(row, list | tuple | np.ndarray) for row in rows) and len(set(map(len, rows))) == 1:
        columns = enumerate(zip(*rows, strict=True))
        return _cells(((f"x{at}", _from_values(values)) for at, values in columns), name, all_text=True)
    raise InputError(f"the rows{f' of {name}' if name else ''} must all be dicts, or all be lists of one length")


def named_cells(columns: Iterable[tuple[Any, Any]], name: str = "") -> Cells:
    """Columns of one length, each a list or an array."""
    series = ((key, _from_array(c) if isinstance(c, np.ndarray) else _from_values(c)) for key, c in columns)
    return _cells(series, name, all_text=True)


def _cells(columns: Iterable[tuple[Any, pl.Series]], name: str = "", all_text: bool = False) -> Cells:
    pairs = list(columns)
    names, notes = distinct_names(_name(key) for key, _ in pairs)
    return Cells(by_position(series for _, series in pairs), tuple(names), name, notes, all_text)


def _name(key: Any) -> str:
    parts = key if isinstance(key, tuple) else (key,)
    return unicodedata.normalize("NFC", "_".join(str(part) for part in parts if part is not None and str(part)))


def _columns(matrix: NDArray[Any]) -> NDArray[Any]:
    """A copy with each column in one piece, made in blocks that stay in the cache."""
    if matrix.ndim != 2:
        raise InputError(f"an array must have 2 dimensions, rows and columns, and this has {matrix.ndim}")
    columns = np.empty(
        matrix.shape[::-1], matrix.dtype.newbyteorder("=") if matrix.dtype.kind in "iuf" else matrix.dtype
    )
    for start in range(0, len(matrix), _BLOCK_ROWS):
        columns[:, start : start + _BLOCK_ROWS] = matrix[start : start + _BLOCK_ROWS].T
    return columns


def _unmasked(matrix: NDArray[Any]) -> NDArray[Any]:
    return np.array(matrix.tolist(), object) if np.ma.is_masked(matrix) else np.asarray(matrix)


def _from_pandas(frame: Any, pandas: Any) -> Cells:
    levels = [frame.index.get_level_values(at) for at in range(frame.index.nlevels)]
    # Whole numbers without a name are what filtering leaves of the default index.
    meaningful = [
        ("index" if level.name is None else level.name, level.to_series())
        for level in levels
        if len(level) and (level.dtype.kind not in "iu" if level.name is None else level.name not in frame.columns)
    ]
    return _cells((key, _from_pandas_column(column, pandas)) for key, column in (*meaningful, *frame.items()))


def _from_pandas_column(column: Any, pandas: Any) -> pl.Series:
    """By way of numpy, since polars' own conversion needs pyarrow."""
    dtype = column.dtype
    if isinstance(dtype, np.dtype) and dtype.kind != "O":
        return _from_array(column.to_numpy(copy=True))
    if isinstance(dtype, pandas.DatetimeTZDtype):
        instants = _from_array(column.dt.tz_convert(None).to_numpy(copy=True)).dt.replace_time_zone("UTC")
        zone = getattr(dtype.tz, "key", None) or getattr(dtype.tz, "zone", None)
        return instants.dt.convert_time_zone(zone) if zone else instants
    if dtype.kind in "biuf" and hasattr(dtype, "numpy_dtype"):
        values = column.to_numpy(dtype.numpy_dtype, copy=True, na_value=dtype.numpy_dtype.type(0))
        return pl.Series(values).set(pl.Series(column.isna().to_numpy()), None)
    try:
        codes, distinct = pandas.factorize(column)
    except (TypeError, NotImplementedError):  # its cells are lists or dicts
        return _from_values(column.astype(object).where(column.notna(), None).tolist())
    return _from_values([*distinct.tolist(), None]).gather(codes)  # -1, for a missing cell, takes the last


def _from_array(values: NDArray[Any]) -> pl.Series:
    kind = values.dtype.kind
    if kind in "Mm":
        return pl.Series(values.astype(f"{kind}8[us]", copy=False))
    if kind == "f" and values.itemsize not in (4, 8):
        return pl.Series(values.astype(np.float32 if values.itemsize < 4 else np.float64))
    return pl.Series(values) if kind in "biuf" else _from_values(values.tolist())


def _from_values(values: Sequence[Any]) -> pl.Series:
    """Python values in the one type that they share, or else as text."""
    if set(map(type, values)) <= {str, type(None)}:
        return pl.Series(values, dtype=pl.String)
    cells = [_plain(value) for value in values]
    types = set(map(type, cells)) - {type(None)}
    if types == {int} and all(abs(cell) < 2**63 for cell in cells if cell):
        return pl.Series(cells, dtype=pl.Int64)
    if types in ({bool}, {float}, {dt.date}, {dt.timedelta}):
        return pl.Series(cells)
    if types and all(issubclass(kind, list | dict | set | np.ndarray) for kind in types):
        return pl.Series([None if cell is None else str(cell) for cell in cells]).reshape((-1, 1))
    texts = pl.Series([None if cell is None else str(cell) for cell in cells], dtype=pl.String)
    return texts.cast(pl.Float64) if types == {int, float} else texts


def _plain(value: Any) -> Any:
    if isinstance(value, np.number | np.bool_) and not isinstance(value, np.timedelta64):
        value = float(str(value)) if isinstance(value, np.floating) else value.item()
    if isinstance(value, decimal.Decimal):
        value = int(value) if value.is_finite() and value == int(value) else float(value)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    is_nan = isinstance(value, float) and value != value
    return None if is_nan or type(value).__name__ in ("NAType", "NaTType") else value
