from pathlib import Path

import pytest

SAVED = sorted((Path(__file__).parents[1] / "engine" / "saved").glob("*.covey"))


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.stem)
def test_every_run_saved_by_an_earlier_release_can_be_shown(user, path):
    user.open(path)
    assert len(user.session.history) >= 5
    for entry in user.session.history:
        user.session.show(entry)
        user.wait()
        assert user.status.startswith(f"{entry.run.clustering.clusters} cluster")
        assert entry.profiles and entry.assessment and not user.banner
