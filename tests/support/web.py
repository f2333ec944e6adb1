"""Uploading fighters and running a fight through the HTTP API."""

from gambeson.web.work import Job

AXE = {"action": "blow", "attacker": "vik", "defender": "hus", "situation": {"weapon": "axe"},
       "rolls": {"attack": 10, "defense": 13, "cover": 5, "damage": 13}}  # fmt: skip


class Fight:
    def __init__(self, client, *fighters, number=None):
        self.client = client
        self.now = (
            client.get(f"/api/fights/{number}") if number else client.post("/api/fights", json={})
        ).json()
        for fighter in fighters:
            self.step(action="join", fighter=fighter)

    def post(self, revision, step):
        return self.client.post(
            f"/api/fights/{self.now['id']}/steps", json={"revision": revision, "step": step}
        )

    def step(self, **step):
        response = self.post(self.now["revision"], step)
        assert response.status_code == 200, response.text
        self.now = response.json()

    def __getitem__(self, name):
        return next(each for each in self.now["roster"] if each["name"] == name)


def answered(answer):
    """Return a job that is already done, to stand in for a worker's."""
    job = Job(lambda tell: answer, (), needs_polling=False, answer=answer)
    job.end(error=None)
    return job


def upload(client, **files):
    return client.post(
        "/fighters/upload", files=[("files", (name.replace("_", "."), text)) for name, text in files.items()]
    )
