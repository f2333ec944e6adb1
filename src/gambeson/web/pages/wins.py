"""The addresses under /wins, which bookmarks may still hold. Each leads to the page that now answers its question."""

from urllib.parse import urlencode

from fastapi import APIRouter, Response

from gambeson.web.pages.rendering import Fields, Form, Query, redirect

router = APIRouter(include_in_schema=False, prefix="/wins")


@router.get("")
@router.get("/replay")
def follow_bookmark(query: Query) -> Response:
    return redirect(_new_address(query))


@router.post("")
def follow_old_form(form: Form) -> Response:
    """Redirect a form that was sent from a tab which has stayed open since before an upgrade."""
    return redirect(_new_address(form))


def _new_address(fields: Fields) -> str:
    """Return the address of the battle or duel that the fields ask for, and otherwise that of the encounters."""
    query = urlencode({name: value for name, value in fields.items() if name != "job"})
    if "fight" in fields:
        return f"/battle?{query}"
    if "attacker" in fields or "defender" in fields:
        return f"/duel?{query}"
    return "/encounters"
