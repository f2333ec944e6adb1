"""The Encounters page: the list, one encounter with its verdict, and the search for foes and heroes."""

from fastapi import APIRouter

from gambeson.web.pages.encounters import editing, listing, picking, showing

router = APIRouter(include_in_schema=False)
# Fixed addresses like /encounters/search come first, or they would be taken for an encounter's id.
for module in (listing, picking, showing, editing):
    router.include_router(module.router)
