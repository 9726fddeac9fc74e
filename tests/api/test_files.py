"""Files and buffers: NumPy's formats, one transfer, and no write that is lost."""

import io
import zipfile

import numpy as np
import pytest

import jitarray as xp
from jitarray._api import registry
from tests.helpers import assert_same, sample, twin


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("writer", [xp, np], ids=["ours", "numpy's"])
def test_a_file_takes_one_transfer_each_way_and_is_no_fallback(tmp_path, writer):
    data, path = np.asfortranarray(sample((600, 500))), tmp_path / "x.npy"
    x = xp.asarray(data)
    with xp.profile() as profile:
        writer.save(path, x)
        loaded = xp.load(path)
    assert (profile.downloads, profile.uploads, profile.fallbacks) == (1, 1, 0)
    assert_same(loaded, data)
    assert loaded.flags.f_contiguous
    np.testing.assert_array_equal(np.load(path), data, strict=True)


def test_an_archive_sends_only_what_is_asked_for_and_closes(tmp_path):
    xp.savez(tmp_path / "x.npz", x=xp.arange(5), names=np.array(["a", "b"]))
    with zipfile.ZipFile(tmp_path / "x.npz", "a") as archive:
        archive.writestr("note", "text")
    with xp.profile() as profile, xp.load(tmp_path / "x.npz") as loaded:
        file = loaded.fid
        assert isinstance(loaded, xp.lib.npyio.NpzFile)
        assert ("x" in loaded, loaded["note"], profile.uploads) == (True, b"text", 0)
        assert_same(loaded["x"], np.arange(5))
        with pytest.raises(TypeError, match=r"strings.*numpy\.load"):
            loaded["names"]
    assert file.closed


def test_a_dtype_that_we_lack_is_refused_before_reading():
    text, values = io.StringIO("a b"), iter("ab")
    with pytest.raises(TypeError, match=r"loadtxt.*not supported"):
        xp.loadtxt(text, "U1")
    with pytest.raises(TypeError, match=r"fromiter.*not supported"):
        xp.fromiter(values, "U1")
    assert (text.read(), list(values)) == ("a b", ["a", "b"])


def test_a_stream_is_never_read_twice(monkeypatch):
    with pytest.raises(TypeError, match=r"numpy\.genfromtxt"):
        np.genfromtxt(io.StringIO("a b\n1 2"), names=True, like=xp.ones(1))
    monkeypatch.setattr(registry, "stands_in_for_numpy", True)
    assert xp.genfromtxt(io.StringIO("a b\n1 2"), names=True)["b"] == 2


def test_a_file_is_not_mapped(tmp_path):
    np.save(tmp_path / "x.npy", np.ones(3))
    with pytest.raises(TypeError, match=r"mmap_mode='r\+'"):
        xp.load(tmp_path / "x.npy", mmap_mode="r+")


@pytest.mark.parametrize("m", [xp, np], ids=["ours", "numpy's"])
def test_like_names_the_device(m, tmp_path):
    like, path = xp.ones(1, device=twin()), tmp_path / "x"
    np.array([1.0, 2.0]).tofile(path)
    for result in (
        m.loadtxt(["1 2"], like=like),
        m.genfromtxt(["1 2"], like=like),
        m.fromfile(path, like=like),
        m.frombuffer(path.read_bytes(), like=like),
        m.fromiter([1, 2], float, like=like),
        m.fromstring("1 2", sep=" ", like=like),
        m.fromfunction(lambda k: k + 1, (2,), like=like),
    ):
        assert result.device is like.device
        assert_same(result, [1.0, 2.0])


def test_a_buffer_is_shared_both_ways(host_sharing_device):
    buffer = bytearray(8)
    x, watcher = (
        xp.frombuffer(buffer, "uint8", offset=2),
        xp.frombuffer(memoryview(buffer).toreadonly(), "uint8"),
    )
    x += 3
    buffer[2] = 7
    assert list(buffer) == watcher.tolist() == [0, 0, 7, 3, 3, 3, 3, 3]
    assert (x[0], watcher.flags.writeable) == (7, False)


@pytest.mark.parametrize(
    ("kind", "dtype", "offset"), [(bytes, "<u4", 0), (bytearray, ">u4", 0), (bytearray, "<u4", 1)]
)
def test_a_copy_of_a_buffer_refuses_writes(kind, dtype, offset):
    buffer = kind(range(9))
    x = xp.frombuffer(buffer, dtype, 2, offset)
    assert_same(x, np.frombuffer(buffer, dtype, 2, offset).astype("uint32"))
    with pytest.raises(ValueError, match="read-only"):
        x[1:][0] = 1
