"""The Rules page."""

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse

from gambeson import data
from gambeson.files.rulesets import choices, option_text, presets, rules_from
from gambeson.files.text import Document
from gambeson.model.ruleset import OPTIONS, Ruleset
from gambeson.report.documents import document_toml
from gambeson.report.printables import handout
from gambeson.report.rules import option_values
from gambeson.web.pages import Form, OurCampaign, download, go_to, render, revision_of

router = APIRouter(prefix="/rules", include_in_schema=False)


@router.get("")
def page(campaign: OurCampaign) -> Response:
    form = {name: option_text(value) for name, value in campaign.rules().options.items()}
    options = {name: (field.metadata["meaning"], choices(name)) for name, field in OPTIONS.items()}
    revision = campaign.store.rules()[1]
    return render(
        "rules.html", campaign, form=form, options=options, revision=revision, presets=data.table("presets")
    )


@router.post("")
def save(form: Form, campaign: OurCampaign) -> Response:
    revision = revision_of(form)
    rules = rules_from({name: value for name, value in form.items() if name != "revision"}, "")
    campaign.store.change_rules(revision, rules_document(rules))
    return go_to("/rules")


@router.get("/toml")
def as_toml(campaign: OurCampaign) -> Response:
    return download(document_toml(rules_document(campaign.rules())), "table-rules", ".toml")


@router.get("/handout")
def players_handout(campaign: OurCampaign) -> Response:
    return HTMLResponse(handout(campaign.rules()))


def rules_document(rules: Ruleset) -> Document:
    """A rules file: the nearest preset, and what differs from it."""
    ours = option_values(rules)
    differences = {
        name: {
            option: ours[option] for option, value in option_values(preset).items() if value != ours[option]
        }
        for name, preset in presets().items()
    }
    base = min(differences, key=lambda name: len(differences[name]))
    return {"base": base, **differences[base]}
