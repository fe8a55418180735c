import pytest

from tasks.base import building


def test_two_runs_can_build_the_same_output_at_once(tmp_path):
    with building(tmp_path / "output") as slower:
        (slower / "result").write_text("second")
        with building(tmp_path / "output") as quicker:
            (quicker / "result").write_text("first")
    assert (tmp_path / "output" / "result").read_text() == "first"
    assert [path.name for path in tmp_path.iterdir()] == ["output"]


def test_a_file_in_the_place_of_an_output_is_an_error(tmp_path):
    (tmp_path / "output").write_text("mine")
    with pytest.raises(OSError, match="output"), building(tmp_path / "output"):
        pass
    assert (tmp_path / "output").read_text() == "mine"
