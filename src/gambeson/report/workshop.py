"""Reworked and fitted armor, in words and tables."""

from collections.abc import Sequence
from typing import Any

from gambeson.analysis.workshop import Rework, with_ep
from gambeson.files.armor_lists import ArmorList
from gambeson.files.text import Document
from gambeson.model.armor import Armor
from gambeson.model.damage import CUT, IMP, Split
from gambeson.model.ruleset import Ruleset
from gambeson.model.threats import threat_mix
from gambeson.names import decimal
from gambeson.report.blocks import Report, Step, Table, counted, listed
from gambeson.report.documents import document_toml
from gambeson.report.fighter import kind_and_why, split_words
from gambeson.report.wound import json_figure
from gambeson.rules import fit
from gambeson.rules.editions import book
from gambeson.rules.rework import listed_dr, rule_of_thumb

_METHOD = "Mean injury of a square blow to the torso: by the book, then reworked."


def rework_report(found: ArmorList, results: Sequence[Rework], rules: Ruleset) -> Report:
    weaker = sum(result.is_weaker for result in results)
    if not results:
        headline = "There is no worn armor to rework."
    elif len(results) == 1:
        headline = f"{results[0].piece.name} becomes DR {split_words(results[0].dr)}, EP {split_words(results[0].ep)}."
    else:
        headline = f"{counted(len(results), 'piece')} reworked" + (
            f", {len(found.skipped)} skipped." if found.skipped else "."
        )
    if weaker:
        which = "It is" if len(results) == 1 else f"{weaker} {'is' if weaker == 1 else 'are'}"
        headline += f" {which} noticeably weaker than by the book: see `gambeson armor fit`."
    if rules.rework == "fit" and (unchanged := sum(not result.ep.usual for result in results)):
        headline += f" {unchanged} with no EP: against these threats, EP cannot make up for any less DR."
    tables = [rework_table(found, results, rules)] if results else []
    if found.skipped:
        tables.append(Table("Skipped", ("Item", "Why"), found.skipped))
    source = "fitted by us" if rules.rework == "fit" else "worked out by us from T. Bone's rules of thumb"
    return Report(
        headline,
        [Step("Rules", str(rules)), Step("Figures", f"{source}, unless a piece states its own")],
        tables,
        found.notes,
    )


def rework_table(found: ArmorList, results: Sequence[Rework], rules: Ruleset) -> Table:
    rows = [
        [
            result.piece.name,
            _covers(piece.entry),
            split_words(book(rules).book_dr(result.piece)),
            kind_and_why(result.piece),
            pair_words(result),
            *(f"{float(shift.book):.2f} -> {float(shift.reworked):.2f}" for shift in result.shifts),
        ]
        for piece, result in zip(found.pieces, results, strict=True)
    ]
    threats = (str(threat) for threat, _ in threat_mix(rules.threats))
    return Table("Reworked armor", ("Piece", "Covers", "Book DR", "Kind", "DR/EP", *threats), rows, _METHOD)


def pair_words(result: Rework) -> str:
    """`4/18, imp 2/9`"""

    def against(kind: Any) -> str:
        return f"{decimal(result.dr.against(kind))}/{decimal(result.ep.against(kind))}"

    differing = dict.fromkeys(kind for kind, _ in (*result.dr.exceptions, *result.ep.exceptions))
    return ", ".join([against(CUT), *(f"{kind} {against(kind)}" for kind in differing)])


def rework_records(found: ArmorList, results: Sequence[Rework], rules: Ruleset) -> list[dict[str, Any]]:
    return [
        {
            "name": result.piece.name,
            "covers": _covers(piece.entry),
            "book_dr": listed_dr(result.piece, rules),
            "kind": result.piece.kind.value,
            "why": result.piece.kind_reason,
            "dr": json_figure(result.dr.usual),
            "ep": json_figure(result.ep.usual),
            "dr_vs_imp": json_figure(result.dr.against(IMP)),
            "ep_vs_imp": json_figure(result.ep.against(IMP)),
            **{
                f"{shift.threat} {when}": round(float(mean), 4)
                for shift in result.shifts
                for when, mean in (("book", shift.book), ("reworked", shift.reworked))
            },
        }
        for piece, result in zip(found.pieces, results, strict=True)
    ]


def rework_json(found: ArmorList, results: Sequence[Rework], rules: Ruleset) -> dict[str, Any]:
    records = rework_records(found, results, rules)
    skipped = [{"item": item, "why": why} for item, why in found.skipped]
    return {
        "rules": str(rules),
        **(records[0] if len(records) == 1 else {}),
        "pieces": records,
        "skipped": skipped,
    }


def reworked_entry(entry: Document, result: Rework) -> Document:
    """A piece of a fighter file, with its kind and its new figures written in."""
    kept = {key: value for key, value in entry.items() if key != "notes"}
    return kept | {
        "kind": result.piece.kind.value,
        "reworked": {"dr": _written(result.dr), "ep": _written(result.ep)},
    }


def rework_toml(found: ArmorList, results: Sequence[Rework]) -> str:
    armor = [reworked_entry(piece.entry, result) for piece, result in zip(found.pieces, results, strict=True)]
    return "# Paste into a fighter file, or under `sheet = ...` to correct a sheet.\n\n" + document_toml(
        {"armor": armor}
    )


def fit_report(piece: Armor, rules: Ruleset) -> Report:
    rules = with_ep(rules)
    mix, choice = threat_mix(rules.threats), fit.fitted(piece, rules)
    thumb = rule_of_thumb(listed_dr(piece, rules), piece.kind, rules)

    def row(label: str, pair: fit.Pair) -> list[str]:
        means = [
            fit.mix_with(pair, piece, rules),
            *(fit.injury_with(pair, piece, threat, rules) for threat, _ in mix),
        ]
        return [label, *map(str, pair), *(f"{float(mean):.2f}" for mean in means)]

    by_the_book = [
        fit.mix_by_the_book(piece, rules),
        *(fit.injury_by_the_book(piece, each, rules) for each, _ in mix),
    ]
    rows = [
        [
            "the book",
            split_words(book(rules).book_dr(piece)),
            "-",
            *(f"{float(mean):.2f}" for mean in by_the_book),
        ]
    ]
    rows.append(row("rule of thumb" + ", fitted" * (thumb == choice), thumb))
    pairs = sorted({*fit.trade(piece, rules), choice} - {thumb})
    rows += [row("fitted" if pair == choice else "as good", pair) for pair in pairs]
    columns = ("", "DR", "EP", "The mix", *(f"{threat}{f' (x{n})' * (n > 1)}" for threat, n in mix))
    note = "Mean injury of a square blow to the torso. Only DR stops clubs and plain bullets."
    return Report(
        f"{piece.name} keeps its book protection at DR {choice[0]}, EP {choice[1]}.",
        [Step("Rules", str(rules)), Step("Threats", listed(str(threat) for threat, _ in mix))],
        [Table("The trade between DR and EP", columns, rows, note)],
    )


def fit_json(piece: Armor, rules: Ruleset) -> dict[str, Any]:
    rules = with_ep(rules)

    def record(pair: fit.Pair) -> dict[str, Any]:
        return {"dr": pair[0], "ep": pair[1], "mean_injury": float(fit.mix_with(pair, piece, rules))}

    return {
        "rules": str(rules),
        **record(fit.fitted(piece, rules)),
        "book_mean_injury": float(fit.mix_by_the_book(piece, rules)),
        "pairs": [record(pair) for pair in fit.trade(piece, rules)],
    }


def _covers(entry: Document) -> str:
    covers = entry.get("covers", "torso")
    places = [covers] if isinstance(covers, str) else covers
    shown = ", ".join(place for place in places if place != "vitals" or "torso" not in places)
    return shown + (", one side" if "faces" in entry else "")


def _written(figure: Split) -> Any:
    by_type = {kind.value: json_figure(each) for kind, each in figure.exceptions}
    return {"all": json_figure(figure.usual), **by_type} if by_type else json_figure(figure.usual)
