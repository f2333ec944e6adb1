"""The finished verdicts that the list of encounters shows. They are remembered until the server stops."""

from typing import Annotated

from fastapi import Depends, Request

from gambeson.errors import BadInput
from gambeson.model.content import content_of
from gambeson.model.ruleset import Ruleset
from gambeson.model.scenario import Scenario
from gambeson.table.campaign import Campaign
from gambeson.table.encounters.fighting import scenario_of
from gambeson.table.encounters.saved import SavedEncounter
from gambeson.web.verdicts import VerdictView


class KnownVerdicts:
    """Each encounter's last finished verdict, with the battle and the rules that it is for."""

    def __init__(self) -> None:
        self._by_id: dict[str, tuple[object, VerdictView]] = {}

    def note(self, encounter: SavedEncounter, scenario: Scenario, rules: Ruleset, view: VerdictView) -> None:
        """Remember a verdict, unless its figures under the table's rules may still change."""
        if view.judgments and (view.is_sharp or view.is_final):
            brief = VerdictView(view.judgments[:1], are_foes_underrated=view.are_foes_underrated)
            self._by_id[encounter.id] = (_question(encounter, scenario, rules), brief)

    def find(self, campaign: Campaign, encounter: SavedEncounter) -> VerdictView | None:
        """Return an encounter's verdict, or None if there is none for its present foes, party and rules."""
        if encounter.id not in self._by_id:
            return None
        question, view = self._by_id[encounter.id]
        try:
            scenario = scenario_of(campaign, encounter)
        except BadInput:
            return None
        return view if question == _question(encounter, scenario, campaign.rules()) else None


def _question(encounter: SavedEncounter, scenario: Scenario, rules: Ruleset) -> object:
    """Return everything that a verdict depends on, in a form that can be compared."""
    return content_of(scenario), rules, encounter.plan.anyway


def _known_verdicts(request: Request) -> KnownVerdicts:
    known: KnownVerdicts = request.app.state.known_verdicts
    return known


OurVerdicts = Annotated[KnownVerdicts, Depends(_known_verdicts)]
