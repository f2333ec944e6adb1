"""Reading the Fight page's forms, and sending them as a browser would."""

from html.parser import HTMLParser

from support.web import Fight


class Boxes(HTMLParser):
    """The controls of each form on a page, by the form's id."""

    def __init__(self, html):
        super().__init__()
        self.values, self.controls = {}, {}
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        if tag == "form":
            self.form = self.values[attributes["id"]] = {}
        elif tag == "select":
            self.select = attributes["name"]
        elif tag == "option" and "selected" in attributes:
            self.form[self.select] = attributes["value"]
        elif tag == "input" and attributes.get("type") != "checkbox":
            self.form[attributes["name"]] = attributes.get("value", "")
            self.controls.setdefault(attributes["name"], attributes)


class Page(Fight):
    def boxes(self, **query):
        return Boxes(self.client.get(f"/fights/{self.now['id']}", params=query).text)

    def send(self, form, typed=(), query=(), status=200):
        """Type in some boxes of a form, and send all that it holds."""
        fields, typed = self.boxes(**dict(query)).values[f"step-{form}"], dict(typed)
        if "untouched" in fields:
            fields["untouched"] = " ".join(box for box in fields["untouched"].split() if box not in typed)
        response = self.client.post(f"/fights/{self.now['id']}", data=fields | typed)
        assert response.status_code == status, response.text
        self.now = self.client.get(f"/api/fights/{self.now['id']}").json()
        return response

    def change(self, name, **typed):
        self.send("edit", typed, {"edit": name})

    def next_round(self):
        for _ in self.now["roster"]:
            self.step(action="next")

    def carry_over(self):
        self.now = self.client.post("/api/fights", json={"after": self.now["id"]}).json()

    def hp(self):
        return {each["name"]: each["state"]["hp"] for each in self.now["roster"]}

    @property
    def said(self):
        return self.now["log"][-1]["headline"]

    @property
    def working(self):
        return "\n".join(self.now["log"][-1]["working"])
