"""Bringing a model file of an earlier version up to the present one."""

from gemviz.tabular.model.summary import Json

_RENAMED = {"class_blockers": "class_ks", "blockers_or_uncovered": "k_with_abstentions"}


def migrated(parts: Json, version: int) -> Json:
    for step in (_from_version_1, _from_version_2)[version - 1 :]:
        parts = step(parts)
    return parts


def _from_version_1(old: Json) -> Json:
    """Version 1 knew two learners, both made of balls, and kept their settings among the rest."""
    evidence, origin, lines = old["evidence"], old["provenance"], old["examples"]["lines"]
    if old["learner"] == "gem":
        settings = {"d": evidence["d"]}
        initial_line, *compression = lines
    else:
        settings = {"temperature": origin.get("temperature") or 1.0, "kappa": evidence["kappa"]}
        initial_line, compression = None, lines
    return {key: value for key, value in old.items() if key != "balls"} | {
        "settings": settings,
        "evidence": {_RENAMED.get(key, key): value for key, value in evidence.items()},
        "provenance": origin | {"initial_line": initial_line},
        "race": None,
        "projection": None,
        "classifier": old["balls"],
        "compression": compression,
    }


def _from_version_2(old: Json) -> Json:
    """Version 2 did not count abstentions by class."""
    if race := old["race"]:
        race = race | {"finalists": [_with_abstentions(each) for each in race["finalists"]]}
    return _with_abstentions(old) | {"race": race}


def _with_abstentions(holder: Json) -> Json:
    evidence = holder["evidence"]
    if "class_ks" not in evidence:
        return holder
    k = sum(evidence["class_ks"])
    no_others = evidence["k_with_abstentions"] == k
    added = {
        "class_ks_with_abstentions": evidence["class_ks"] if no_others else None,
        # Only GEM had a d here, and it lacks an infinite ball exactly when k reaches d.
        "may_abstain": k == evidence["d"],
    }
    return holder | {"evidence": evidence | added}
