import pytest

MAKE = """import {library}
def make(db):
    df = {alias}.DataFrame({{"a": [1], "b": [2]}})
    pass
    return df
"""
PANDAS = MAKE.format(library="pandas as pd", alias="pd")
POLARS = MAKE.format(library="polars as pl", alias="pl")
USE = "from make import make\ndef use(db):\n    df = make(db)\n    return df['b']\n"


def on_b(severity, line=4):
    return {f"dataframe_schema {severity} use.py:{line} make.py::make::b"} if severity else set()


@pytest.mark.parametrize(
    ("source", "step", "severity"),
    [
        (PANDAS, "df = df[['a']]", "error"),
        (PANDAS, "df = df.loc[:, ['a']]", "error"),
        (PANDAS, "df = df.rename(columns={'b': 'c'})", "error"),
        (PANDAS, "df.drop('b', axis=1, inplace=True)", "error"),
        (PANDAS, "del df['b']", "error"),
        (PANDAS, "df.columns = ['x', 'y']", "error"),
        (PANDAS, "df['b'] = df['b'].astype(str)", "error"),
        (PANDAS, "df = df.astype({'b': 'float32'})", "error"),
        (PANDAS, "df = df.assign(b='x')", "error"),
        (PANDAS, "df = pd.read_sql('SELECT a FROM t', db)", "error"),
        (PANDAS, "df = pd.read_csv(db).drop(columns=['b'])", "error"),
        (PANDAS, "df = df.groupby('a').agg(n=('b', 'sum'))", "error"),
        (PANDAS, "df = pd.read_csv(db)", "warning"),
        (PANDAS, "df = df.pivot_table(index='a')", "warning"),
        (PANDAS, "df = df[['a']]; df[db] = 1", "warning"),
        (PANDAS, "df.drop(columns=['b'])", None),
        (PANDAS, "df = df.drop('b').rename({'b': 'c'})", None),
        (PANDAS, "df = df[df.a > 0].sort_values('a').drop(columns='a').astype({'b': int})", None),
        (PANDAS, "df = df[['a']].assign(b=lambda d: d['a'])", None),
        (PANDAS, "df = df.rename(columns={'a': 'b', 'b': 'a'})", None),
        (PANDAS, "if db: df = df[['a']]", None),
        (POLARS, "df = df.select('a', pl.col('b').alias('c'))", "error"),
        (POLARS, "df = df.rename({'b': 'c'})", "error"),
        (POLARS, "df = df.lazy().drop('a', 'b').collect()", "error"),
        (POLARS, "df = df.with_columns(pl.col('b').cast(pl.Utf8))", "error"),
        (POLARS, "df = df.select(pl.all())", "warning"),
        (POLARS, "df = df.filter(pl.col('a') > 1).select(pl.col('b') * 2)", None),
        (POLARS, "df = df.group_by('a').agg(pl.sum('b'))", None),
    ],
    ids=lambda value: value if value not in (PANDAS, POLARS) else value[7:13],
)
def test_producer(found, source, step, severity):
    assert found({"make.py": source, "use.py": USE}, {"make.py": ("pass", step)}) == on_b(severity)


@pytest.mark.parametrize(
    ("code", "severity"),
    [
        ("return df.b", "error"),
        ("return df.groupby('b')", "error"),
        ("return [row.b for row in df.itertuples()]", "error"),
        ("return keep(df)['b']", "error"),
        ("return df.apply(lambda row: row['b'], axis=1)", "error"),
        ("return df.get('b')", "warning"),
        ("return df['b'] if 'b' in df.columns else 0", "warning"),
        ("df['b'] = 1; return df['b']", None),
        ("fill(df); return df['b']", None),
        ("df = db.other(); return df['b']", None),
        ("return db['b'], df['a'], df['never']", None),
    ],
)
def test_consumer(found, code, severity):
    use = USE.replace("return df['b']", code) + "def keep(x): return x.copy()\ndef fill(x): x['b'] = 0\n"
    change = {"make.py": (', "b": [2]', "")}
    assert found({"make.py": PANDAS, "use.py": use}, change) == on_b(severity)


def test_a_frame_is_followed_through_wrappers_and_arguments(found):
    files = {
        "make.py": PANDAS,
        "wrap.py": "from make import make\ndef wrap(): return make(0).rename(columns={'b': 'c'})",
        "use.py": "class Chart:\n    def draw(self, frame): return frame['c']",
        "main.py": "from use import Chart\nfrom wrap import wrap\nChart().draw(wrap())",
    }
    assert on_b("error", 2) <= found(files, {"make.py": (', "b": [2]', "")})


def test_a_schema_that_was_never_known_is_reported_as_unknown(found):
    files = {"make.py": PANDAS.replace("pass", "df = pd.read_csv('a.csv')"), "use.py": USE}
    assert found(files, {"make.py": ("a.csv", "b.csv")}) == {
        "dataframe_schema warning make.py:2 make.py::make"
    }


def test_what_is_no_frame_is_not_judged(found):
    files = {"make.py": "def make(db): return db.page().select('b')", "use.py": USE, "other.py": PANDAS}
    assert found(files, {"make.py": ("'b'", "'a'")}) == set()


def test_a_function_that_only_reshapes_its_argument(found):
    files = {"make.py": "def make(df): return df[['a', 'b']]", "use.py": USE, "other.py": PANDAS}
    assert found(files, {"make.py": (", 'b'", "")}) == on_b("error")
