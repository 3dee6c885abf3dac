import gzip
import hashlib
import struct
import zipfile

import numpy as np
import pytest

from rbf_desktop import RBFError, resources
from rbf_desktop.runtime.progress import drain
from rbf_desktop.storage.datasets.drawings import write_lessons
from rbf_desktop.storage.datasets.sources import load
from tests.storage.samples import PIXELS, drawings, table, write_idx
from tests.writing import coverage, paint, write


@pytest.fixture
def pair(digits):
    return digits.images[:12], digits.labels[:12]


def assert_loads(path, images, labels, part="train", transpose=False):
    data = drain(load(path, part, transpose))
    assert np.array_equal(data.labels, labels)
    assert np.array_equal(data.images, images)


def assert_refused(path, cause):
    with pytest.raises(RBFError, match=cause) as refusal:
        drain(load(path, "train"))
    assert path.name in str(refusal.value)


def test_bundled_mnist_is_whole(mnist):
    assert mnist.counts().tolist() == [5923, 6742, 5958, 6131, 5842, 5421, 5918, 6265, 5851, 5949]
    content = gzip.decompress((resources.MNIST / "train-images-idx3-ubyte.gz").read_bytes())
    assert hashlib.md5(content).hexdigest() == "6bbc9ace898e44ae57da46a324031adb"


@pytest.mark.parametrize(
    "name", ["train-{}-idx{}-ubyte", "train-{}.idx{}-ubyte", "EMNIST-Train-{}-IDX{}-ubyte.gz"]
)
def test_idx_as_a_file_a_folder_or_nested(tmp_path, pair, name):
    path = write_idx(tmp_path / "set" / "raw", *pair, name)
    for source in (*path.parent.iterdir(), path.parent, tmp_path / "set"):
        assert_loads(source, *pair)


def test_idx_parts_copies_and_kaggles_folders(tmp_path, pair):
    few = pair[0][:3], pair[1][:3]
    write_idx(tmp_path / "a", *pair)
    write_idx(tmp_path / "a", *pair, "train-{}-idx{}-ubyte.gz")
    write_idx(tmp_path / "a", *few, "t10k-{}-idx{}-ubyte")
    for file in (tmp_path / "a").glob("*ubyte"):
        (tmp_path / "b" / file.name).mkdir(parents=True)
        (tmp_path / "b" / file.name / file.name).write_bytes(file.read_bytes())
    for folder in "ab":
        assert_loads(tmp_path / folder, *pair)
        assert_loads(tmp_path / folder, *few, part="test")


def test_transpose(tmp_path, pair):
    assert_loads(write_idx(tmp_path, pair[0].swapaxes(1, 2), pair[1]), *pair, transpose=True)


def test_bad_idx(tmp_path, pair):
    path = write_idx(tmp_path, *pair)
    whole = path.read_bytes()
    for content, cause in (
        (whole[:2000], "row 3: the file is cut off"),
        (gzip.compress(whole)[:500], "cut off"),
        (struct.pack(">4I", 0x803, 900_000, 28, 28) + whole[16:], "row 13: the file is cut off"),
        (struct.pack(">4I", 0x803, 2**31, 28, 28), "too many samples"),
        (struct.pack(">4I", 0x803, 12, 9000, 9000 * 9), "too many pixels"),
        (b"just some text, long enough", "not an IDX file"),
    ):
        path.write_bytes(content)
        assert_refused(path, cause)


R_NAMES = [f'"V{number}"' for number in range(1, 786)]


def indexed(text, name="", cell="{}"):
    header, *rows = text.splitlines()
    return "\n".join([f"{name},{header}", *(f"{cell.format(i)},{r}" for i, r in enumerate(rows))])


TABLES = {
    "plain": table,
    "Kaggle": lambda *p: table(*p, ["label", *PIXELS]),
    "OpenML": lambda *p: table(
        *p, [f'"{n}"' for n in (*PIXELS, "class")], last=True, label="'{}'".format
    ),
    "any last name": lambda *p: table(*p, [*PIXELS, "Ziffer"], last=True),
    "Excel": lambda *p: "\ufeff" + table(*p, ["Label", *PIXELS], ";").replace("\n", "\r\n"),
    "0–1": lambda *p: table(*p, cell=lambda v: f"{v / 255:.4f}"),
    "decimal commas": lambda *p: table(
        *p, separator=";", cell=lambda v: f"{v / 255:.4f}".replace(".", ",")
    ),
    "savetxt": lambda *p: table(*p, separator=" ", cell="{:e}".format, label="{:e}".format),
    "tabs": lambda *p: table(*p, separator="\t"),
    "title and gaps": lambda *p: (
        "My digits,,,\n\n" + table(*p, ["y", *PIXELS]).replace("\n", ",\n,,,\n\n")
    ),
    "numbered columns": lambda *p: table(*p, list(map(str, range(785)))),
    "columns reversed": lambda images, labels: table(
        images[:, ::-1, ::-1], labels, [*PIXELS[::-1], "label"], last=True
    ),
    "a column of notes": lambda *p: table(*p, ["file", "label", *PIXELS], label="a.png,{}".format),
    "rows and columns": lambda *p: table(
        *p, ["label", *(f"{i // 28}x{i % 28}" for i in range(784))]
    ),
    "label last": lambda *p: table(*p, last=True),
    "label last, 0–1": lambda *p: table(*p, last=True, cell=lambda v: f"{v / 255:.4f}"),
    "pandas, label last": lambda *p: indexed(table(*p, list(map(str, range(785))), last=True)),
    "pandas, label first": lambda *p: indexed(table(*p, list(map(str, range(785))))),
    "pandas, named label": lambda *p: indexed(table(*p, [*map(str, range(784)), "y"], last=True)),
    "pandas, no header": lambda *p: indexed("\n" + table(*p, last=True)),
    "R": lambda *p: indexed(table(*p, R_NAMES, last=True), '""', '"{}"'),
    "R's write.table": lambda *p: indexed(table(*p, R_NAMES, last=True), "", '"{}"')[1:],
    "x before y": lambda *p: table(*p, ["label", *(f"x{i % 28}_y{i // 28}" for i in range(784))]),
    "column by column": lambda images, labels: table(
        images.swapaxes(1, 2), labels, ["label", *(f"x{i // 28}_y{i % 28}" for i in range(784))]
    ),
    "two bare numbers": lambda *p: table(*p, ["y", *(f"p{i % 28}_{i // 28}" for i in range(784))]),
    "quoted notes": lambda *p: table(
        *p, ["note", "label", *PIXELS], label='"Roe, ""J.""\nagain",{}'.format
    ),
    "quoted decimal commas": lambda *p: table(
        *p, cell=lambda v: f'"{v / 255:.4f}"'.replace(".", ",")
    ),
    "empty notes last": lambda *p: table(
        *p, [*PIXELS, "label", "note"], last=True, label="{},".format
    ),
    "an empty column": lambda *p: table(*p, label="{},".format),
    "pandas index": lambda *p: table(*p, ["", "label", *PIXELS], label="77,{}".format),
}


@pytest.mark.parametrize("kind", TABLES)
def test_tables_as_people_save_them(tmp_path, pair, kind):
    (tmp_path / "d.CSV").write_bytes(TABLES[kind](*pair).encode())
    assert_loads(tmp_path / "d.CSV", *pair)


def test_a_folder_of_tables_has_parts(tmp_path, digits, pair):
    many = digits.images[:600], digits.labels[:600]
    (tmp_path / "mnist_train.csv.gz").write_bytes(gzip.compress(table(*many).encode()))
    (tmp_path / "mnist_test.csv").write_text(table(*pair))
    assert_loads(tmp_path, *many)
    assert_loads(tmp_path, *pair, part="test")
    (tmp_path / "other_train.csv").write_text(table(*pair))
    assert_refused(tmp_path, "several data sets")


def test_bad_tables(tmp_path, pair):
    good = table(*pair, ["label", *PIXELS])
    for content, cause in (
        (good[:-600], "row 13: .* values, where 785"),
        (good + "3,0,0\n" + good, "row 14: 3 values"),
        (good.replace("\n4,", "\n,"), "row 4: the label is missing"),
        (good.replace("\n4,", "\n4.5,"), "row 4: the label 4.5 is not"),
        (good.replace("\n4,0", "\n4,x"), "row 4: 'x' is not a number"),
        (good.replace("\n4,0", "\n4,300"), "row 4: the pixel 300"),
        (good.replace("\n4,0", "\n4,nan"), "row 4: the pixel nan"),
        (table(*pair).replace(",0\n", ",7\n"), "both look like labels"),
        (table(*pair, ["a", "b", *PIXELS], label="1,{}".format), "any of 'a', 'b'"),
        (",".join(PIXELS), "without labels"),
        (",".join(["label", *PIXELS]), "no rows"),
        ("", "no rows"),
        ("1" * 100_000, "row 1: too long"),
    ):
        (tmp_path / "d.csv").write_text(content)
        assert_refused(tmp_path / "d.csv", cause)


def test_npz_layouts(tmp_path, pair):
    (images, labels), path = pair, tmp_path / "d.npz"
    for x, y in (
        (images, labels.astype(str)),
        (images / 255, np.eye(10)[labels]),
        (images.reshape(12, 784).astype(int), labels[:, None]),
        (~images[..., None], labels.astype(float)),
        (images[:, None].astype(np.uint16) * 257, labels),
        (np.stack([images] * 3, axis=-1), labels),
    ):
        np.savez_compressed(path, images=x, labels=y)
        assert_loads(path, *pair)
    np.savez(path, x_train=images, y_train=labels, x_test=images[:2], y_test=labels[:2])
    assert_loads(path, *pair)
    assert_loads(path, images[:2], labels[:2], part="test")


def test_bad_npz(tmp_path, pair):
    (images, labels), path = pair, tmp_path / "d.npz"
    for arrays, cause in (
        ({"a": images}, "needs the arrays"),
        ({"images": images, "labels": labels[:5]}, "12 images but 5 labels"),
        ({"images": images, "labels": labels / 2}, "row 1: the label 2.5"),
        ({"images": images, "labels": labels.astype(object)}, "Python objects"),
        ({"images": images * np.nan, "labels": labels}, "not finite"),
        ({"images": np.zeros((1_000_001, 1, 1), bool), "labels": labels}, "too many samples"),
    ):
        np.savez(path, **arrays)
        assert_refused(path, cause)
    with zipfile.ZipFile(path, "w") as archive:
        for name in ("images.npy", "labels.npy"):
            with archive.open(name, "w") as member:
                header = {"descr": "|u1", "fortran_order": False, "shape": (10**9, 28, 28)}
                np.lib.format.write_array_header_1_0(member, header)
    assert_refused(path, "misstates its size")


def test_folders_of_pictures(tmp_path, builtin):
    for part, texts in (("training", "372"), ("testing", "5")):
        for text in texts:
            (folder := tmp_path / part / text).mkdir(parents=True)
            paint(coverage(text)).save(folder / "a.JPG")
            for stray in ("Thumbs.db", "._a.JPG", "desktop.ini"):
                (folder / stray).write_text("stray")
    data = drain(load(tmp_path, "train"))
    assert data.labels.tolist() == builtin.outputs(data.images).argmax(axis=1).tolist() == [2, 3, 7]
    assert drain(load(tmp_path, "test")).labels.tolist() == [5]
    (tmp_path / "testing" / "5").rename(tmp_path / "testing" / "10")
    assert drain(load(tmp_path, "test")).alphabet == ("10",)


def test_drawings(tmp_path, builtin):
    path = tmp_path / "d.jsonl"
    path.write_bytes(("\ufeff" + drawings("7", "007").replace("\n", "\r\n\r\n")).encode())
    assert drain(load(path, "test")).texts == [("7",), ("0", "0", "7")]
    for content, cause in (
        (drawings("7", "1")[:-9], "row 2: .*cut off"),
        (drawings("7").replace('"7"', "null"), "row 1: the label is missing"),
        ('{"label": 1, "strokes": []}', "no points"),
        ("[1]", "needs a"),
        ("", "no drawings"),
    ):
        path.write_text(content)
        assert_refused(path, cause)
    write_lessons(path, builtin.teach(write("4"), 9).lessons)
    data = drain(load(path, "train"))
    assert (data.texts, builtin.read_strokes(data.strokes[0]).text) == ([("9",)], "4")


def test_too_many_rows_are_refused_long_before_the_end(tmp_path):
    (tmp_path / "d.csv.gz").write_bytes(
        gzip.compress((("1" + ",0" * 784 + "\n") * 1000).encode()) * 3000
    )
    assert_refused(tmp_path / "d.csv.gz", "too many samples .estimated")
    (tmp_path / "d.jsonl").write_text("\n" * 1_000_001)
    assert_refused(tmp_path / "d.jsonl", "too many rows")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf_16_is_named(tmp_path, pair, encoding):
    for name, text in (("d.csv", table(*pair)), ("d.jsonl", drawings("7"))):
        (tmp_path / name).write_text(text, encoding)
        assert_refused(tmp_path / name, "UTF-16.*save it as UTF-8")


@pytest.mark.parametrize(
    "training, testing",
    [
        ("latest_train.npz", "latest_test.npz"),
        ("contest-training.npz", "constraint-testing.npz"),
        ("digitsTrain.npz", "digitsTest.npz"),
        ("MNISTTRAIN.npz", "MNISTTEST.npz"),
        ("my test/train.npz", "my test/test.npz"),
    ],
)
def test_parts_go_by_whole_words(tmp_path, pair, training, testing):
    few = pair[0][:3], pair[1][:3]
    for name, (images, labels) in ((training, pair), (testing, few)):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        np.savez(tmp_path / name, images=images, labels=labels)
    assert_loads(tmp_path, *pair)
    assert_loads(tmp_path, *few, part="test")


def test_the_training_part_is_no_test_part_beside_another_file(tmp_path, pair):
    np.savez(tmp_path / "latest_train.npz", images=pair[0], labels=pair[1])
    np.savez(tmp_path / "held-out.npz", images=pair[0][:3], labels=pair[1][:3])
    assert_loads(tmp_path, pair[0][:3], pair[1][:3], part="test")


def test_torchvisions_folders(tmp_path, pair):
    write_idx(tmp_path / "data" / "MNIST" / "raw", *pair)
    write_idx(tmp_path / "data" / "MNIST" / "raw", *pair, "train-{}-idx{}-ubyte.gz")
    assert_loads(tmp_path / "data", *pair)
