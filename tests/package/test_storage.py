import numpy as np
import pytest

from boltzmann._core import storage
from boltzmann.dbn import DBN
from boltzmann.rbm import RBM, GaussianRBM

MODEL = RBM.random(3, 2, 0)
HEADER = {"format_version": 1, "kind": "RBM"}


def same(one, other):
    return all(np.array_equal(v, getattr(other, name)) for name, v in vars(one).items())


@pytest.mark.parametrize(
    "model",
    [
        MODEL,
        RBM(MODEL.W.astype(np.float32), 1e300 * MODEL.a, MODEL.b),
        RBM.stack([MODEL, MODEL]),
        GaussianRBM(MODEL.W, MODEL.a, MODEL.b, [1, 2, 0.3], floor=0.2),
    ],
)
@pytest.mark.parametrize("name", ["model.npz", "new folder/modèle"])
def test_a_saved_model_comes_back_exactly(tmp_path, model, name):
    model.save(str(tmp_path / name))
    assert same(model, type(model).load(tmp_path / name))
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [tmp_path / name]


def test_a_subclass_of_the_deep_belief_net_shares_its_files(tmp_path):
    class Mine(DBN):
        pass

    net = DBN.stack([MODEL, RBM.random(2, 2, 0)])
    net.save(tmp_path / "net.npz")
    mine = Mine.load(tmp_path / "net.npz")
    mine.save(tmp_path / "mine.npz")
    assert type(mine) is Mine
    assert same(net.top, DBN.load(tmp_path / "mine.npz").top)


def test_an_interrupted_save_leaves_the_old_file(tmp_path, monkeypatch):
    def stop_halfway(file, *_, **__):
        file.write(b"PK")
        raise KeyboardInterrupt

    MODEL.save(tmp_path / "model.npz")
    monkeypatch.setattr(storage.np.lib.format, "write_array", stop_halfway)
    with pytest.raises(KeyboardInterrupt):
        RBM.random(3, 2, 1).save(tmp_path / "model.npz")
    assert same(MODEL, RBM.load(tmp_path / "model.npz"))
    assert len(list(tmp_path.iterdir())) == 1


def test_only_the_named_arrays_are_written_and_never_a_pickle(tmp_path):
    storage.save_arrays(tmp_path / "a.npz", "test", {"file": [1, 2]})
    with pytest.raises(ValueError, match="Object arrays"):
        storage.save_arrays(tmp_path / "a.npz", "test", {"file": np.array([{}])})
    with np.load(tmp_path / "a.npz") as saved:
        assert list(saved) == ["format_version", "kind", "file"]
        assert saved["file"].tolist() == [1, 2]


def test_no_damage_gives_a_wrong_model_or_an_obscure_error(tmp_path):
    path = tmp_path / "model.npz"
    MODEL.save(path)
    whole, refused = path.read_bytes(), 0
    for i in range(len(whole)):
        for damaged in (whole[:i], whole[:i] + bytes([whole[i] ^ 1 << i % 8]) + whole[i + 1 :]):
            path.write_bytes(damaged)
            try:
                assert same(MODEL, RBM.load(path))  # some bytes, such as dates, do not matter
            except ValueError as error:
                assert "model.npz" in str(error) and "damaged" in str(error)
                refused += 1
    assert refused > 1.5 * len(whole)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (vars(MODEL), "no format version"),
        (vars(MODEL) | HEADER | {"format_version": 2}, "version 2"),
        (vars(MODEL) | HEADER | {"kind": "GaussianRBM"}, "GaussianRBM, not the RBM"),
        (vars(MODEL) | HEADER | {"W": np.array([{}])}, "allow_pickle"),
        (vars(MODEL) | HEADER | {"b": [0, np.nan]}, "damaged.*NaN"),
        ({"W": MODEL.W} | HEADER, "damaged.*'a' and 'b'"),
    ],
)
def test_other_files_are_refused_with_the_reason(tmp_path, content, cause):
    np.savez(tmp_path / "model.npz", **content)
    with pytest.raises(ValueError, match=cause):
        RBM.load(tmp_path / "model.npz")


def test_a_missing_file_is_not_called_damaged(tmp_path):
    with pytest.raises(FileNotFoundError):
        RBM.load(tmp_path / "model.npz")
