"""A download's files get back the names that their authors gave them."""

import pytest

from windcity_arena.course.download import open_download
from windcity_arena.entries.archives import Allowance


@pytest.mark.parametrize(
    ("code", "uploaded", "name"),
    [
        ("# model-free\nload('model.npy')", "model-1.npy", "model.npy"),
        ("weights = load(NAME + '.json')", "weights (1).json", "weights.json"),
        ("load('model-1.npy')", "model-1.npy", "model-1.npy"),
        ("load(f'model-{seats}.npy')", "model-2.npy", "model-2.npy"),
    ],
)
def test_a_data_file_keeps_its_number_only_if_the_code_uses_it(tmp_path, sent, code, uploaded, name):
    tree = {"download": {"doe_123_456_bot-1.py": code, f"doe_123_457_{uploaded}": ""}}
    with open_download(sent.write(tmp_path, tree)) as download:
        download.gather(download.uploads(pytest.fail), tmp_path / "doe", Allowance())
    assert {path.name for path in (tmp_path / "doe").glob("[!.]*")} == {"bot.py", name}


def test_a_lone_folder_that_may_hold_the_class_is_warned_of(tmp_path, sent):
    warnings = []
    with open_download(sent.write(tmp_path, {"download": {"CS101/a.py": "", "CS101/b.py": ""}})) as download:
        assert [upload.item for upload in download.uploads(warnings.append)] == ["CS101"]
    assert warnings == ["CS101 is taken as one team. If it holds the whole class, give that folder."]
