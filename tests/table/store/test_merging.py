"""Tests of gambeson.table.store.merging."""

from contextlib import contextmanager

from fastapi.testclient import TestClient
from support.backups import backup, restore
from support.campaigns import correct, gcs, own
from support.web import Fight, upload

from gambeson.web.app import create_app


@contextmanager
def elsewhere(folder):
    with TestClient(create_app(folder / "elsewhere"), base_url="http://127.0.0.1:8417") as client:
        yield client


def fights(client):
    return [each["name"] for each in client.get("/api/fights").json()]


def test_a_fight_that_was_renamed_and_played_on_is_not_restored_again(client):
    fight = Fight(client, "knight", "viking")
    fight.step(action="damage", name="Knight", damage="3d cr")
    saved = client.get("/campaign/backup").content
    fight.step(action="restore", name="Knight", hp=1)
    client.post("/fights/1/rename", data={"name": "Ford"})
    assert "here already" in restore(client, saved).text


def test_fights_that_look_alike_are_still_so_many(client, tmp_path):
    Fight(client).step(action="join", fighter="knight", side="Party")
    for after in (1, 2):
        client.post("/api/fights", json={"after": after})
        client.app.state.campaign.store.rename_fight(after + 1, "A fight")  # as older releases allowed
    saved = backup(client)
    with elsewhere(tmp_path) as other:
        restore(other, saved)
        assert fights(other) == ["A fight"] * 3 and other.get("/fights").url.path == "/fights/3"
    client.delete("/api/fights/2")
    client.patch("/api/fights/3", json={"name": "Last"})
    for _ in range(2):
        restore(client, saved)
    assert sorted(fights(client)) == ["A fight", "A fight", "Last"]


def test_a_fight_that_went_another_way_comes_back_beside_it(client):
    fight = Fight(client, "knight", "viking")
    saved = backup(client)
    fight.step(action="undo")
    fight.step(action="join", fighter="troll")
    for _ in range(2):
        restore(client, saved)
    assert fights(client) == ["A fight (restored)", "A fight"]


def test_two_older_versions_have_two_names_and_a_new_name_is_no_new_version(client):
    upload(client, a_gcs=gcs())
    saved = []
    for change in ({"hp": "20"}, {"hp": "30"}, {"name": "Inga"}, {"name": "Ingrid"}):
        saved.append(backup(client))
        correct(client, **change)
    for content in saved * 2:
        restore(client, content)
    assert sorted(own(client).values()) == ["Ingrid", "Ingrid (restored 2)", "Ingrid (restored)"]


def test_the_party_comes_from_a_restored_fight_as_it_is_today(client):
    upload(client, a_gcs=gcs())
    fight = Fight(client)
    fight.step(action="join", fighter="my-1", side="Party")
    fight.step(action="restore", name="Ingrid", hp=-5)
    saved = backup(client)
    correct(client, hp="20", name="Inga")
    client.delete("/api/fights/1")
    assert "as Ingrid (restored)" in restore(client, saved).text
    [her] = client.post("/api/fights", json={"after": 2}).json()["roster"]
    assert (her["name"], her["fighter"], her["state"]["hp"]) == ("Inga", "my-1", 15)


def test_a_restore_leaves_the_fight_in_play_where_it_is(client, tmp_path):
    """The backup's fight has had more steps than any here, so by its own count it was played last."""
    with elsewhere(tmp_path) as other:
        Fight(other, "knight", "viking", "troll", "archer")
        other.patch("/api/fights/1", json={"name": "Ford"})
        saved = backup(other)
    Fight(client, "brigand")
    restore(client, saved)
    assert sorted(fights(client)) == ["A fight", "Ford"]
    assert client.get("/fights").url.path == "/fights/1"
