"""What every page shares: templates, forms and downloads."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from fastapi import Depends, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader

from gambeson.errors import BadInput, GambesonError
from gambeson.model.choices import ATTACKS, Defense, Direction, Guard, Maneuver, Posture
from gambeson.model.damage import CUT, FAT, DamageType
from gambeson.report.blocks import percent, spaced
from gambeson.report.printables import NOTICE
from gambeson.table.campaign import Campaign

_templates = Environment(
    loader=PackageLoader("gambeson.web"), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
_templates.filters |= {"percent": percent, "spaced": spaced}
_templates.globals |= {
    "notice": NOTICE,
    "Defense": Defense,
    "Direction": Direction,
    "Guard": Guard,
    "Maneuver": Maneuver,
    "Posture": Posture,
    "attacks": [each for each in Maneuver if each in ATTACKS],
    "damage_types": {each.value: each.word for each in (CUT, *DamageType) if each is not FAT},
}

Fields = dict[str, str]


async def _form(request: Request) -> Fields:
    return {name: value for name, value in (await request.form()).items() if isinstance(value, str)}


def _query(request: Request) -> Fields:
    return dict(request.query_params)


def _campaign(request: Request) -> Campaign:
    campaign: Campaign = request.app.state.campaign
    return campaign


OurCampaign = Annotated[Campaign, Depends(_campaign)]
Form = Annotated[Fields, Depends(_form)]
Query = Annotated[Fields, Depends(_query)]


def render(template: str, campaign: Campaign, status: int = 200, **values: Any) -> HTMLResponse:
    values = {"rules": campaign.rules(), "form": {}} | values
    return HTMLResponse(_templates.get_template(template).render(values), status)


def go_to(path: str) -> Response:
    return RedirectResponse(path, 303)


def download(text: str, name: str, suffix: str) -> Response:
    stem = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:60] or "gambeson"
    return Response(
        text,
        media_type="text/plain",
        headers={"Content-Disposition": f'attachment; filename="{stem}{suffix}"'},
    )


@contextmanager
def problems_into(values: dict[str, Any]) -> Iterator[None]:
    """A mistake in the choices still gets its page, with the message for the script to put by the field."""
    try:
        yield
    except GambesonError as error:
        values["problem"] = error


def revision_of(form: Fields) -> int:
    if not re.fullmatch(r"[0-9]{1,15}", form.get("revision", "")):
        raise BadInput("The form has no revision. Reload the page.")
    return int(form["revision"])
