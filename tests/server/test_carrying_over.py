"""`season init --from` a contest that is being served."""

import pytest


@pytest.mark.slow
def test_teams_keep_their_tokens_and_nothing_else_of_the_server_is_carried(server, new_server, arena):
    link, _ = server.invite("Yet to come")
    new = new_server("next")
    arena("season", "init", new.folder, "--from", server.folder, "--config", new.settings)
    new.season.pause()
    new.start()
    assert new.organiser_link.startswith("http")
    ann = new.visitor(server.ann.token)
    assert ann.api("team").json()["team"] == "Ann"
    assert new.season.state().teams["Ann"].current.sha256 == server.ann.entry["sha256"]
    assert ann.api(f"entries/{server.ann.entry['id']}").status_code == 404
    assert ann.post(link.replace(server.address, new.address)).status_code != 303
    assert ann.post("sign-in", token=ann.token).status_code == 303
    assert "Yet to come" in new.organiser.get("organiser").text
    ann.enter(new.bot("next year"))
