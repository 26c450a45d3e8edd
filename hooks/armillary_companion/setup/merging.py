"""Puts our hooks into an agent's settings, and takes them out."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from armillary_companion.setup.commands import is_orreriums, is_ours
from armillary_companion.setup.json_text import JsonText


class Found(NamedTuple):
    event: str
    group: int
    number: int
    entry: dict[str, Any]
    matches_all: bool


def find_hooks(settings: Any, wanted: Callable[[str], bool]) -> list[Found]:
    """Raises ValueError where the shape leaves no place for a hook. Other oddities are passed over."""
    if not isinstance(settings, dict):
        raise ValueError("it is not a JSON object")
    if not isinstance(settings.get("hooks", {}), dict):
        raise ValueError('its "hooks" is not an object')
    found = []
    for event, groups in settings.get("hooks", {}).items():
        for group_number, group in enumerate(groups if isinstance(groups, list) else ()):
            entries = group.get("hooks") if isinstance(group, dict) else None
            for number, entry in enumerate(entries if isinstance(entries, list) else ()):
                if isinstance(entry, dict) and isinstance(entry.get("command"), str) and wanted(entry["command"]):
                    found.append(Found(event, group_number, number, entry, group.get("matcher") in (None, "", "*")))
    return found


def _remove(settings: JsonText, hook: Found) -> None:
    """With whatever it alone was holding open."""
    hooks = settings.value["hooks"]
    if len(hooks[hook.event][hook.group]["hooks"]) > 1:
        settings.remove(["hooks", hook.event, hook.group, "hooks", hook.number])
    elif len(hooks[hook.event]) > 1:
        settings.remove(["hooks", hook.event, hook.group])
    else:
        settings.remove(["hooks", hook.event] if len(hooks) > 1 else ["hooks"])


def add_hooks(settings: JsonText, entries: dict[str, dict[str, Any]]) -> None:
    """Leaves one of ours for each event. Codex trusts hooks by position, so an old one is replaced where it stands."""
    old = find_hooks(settings.value, lambda command: is_ours(command) or is_orreriums(command))
    places: dict[str, Found] = {}
    for hook in sorted(old, key=lambda hook: not is_ours(hook.entry["command"])):
        if hook.matches_all and hook.event in entries:
            places.setdefault(hook.event, hook)
    for hook in reversed(old):
        if places.get(hook.event) is not hook:
            _remove(settings, hook)
        elif hook.entry != entries[hook.event]:
            settings.replace(["hooks", hook.event, hook.group, "hooks", hook.number], entries[hook.event])
    if "hooks" not in settings.value:
        settings.append([], {}, "hooks")
    for event in (event for event in entries if event not in places):
        group = {"hooks": [entries[event]]}
        if event not in settings.value["hooks"]:
            settings.append(["hooks"], [group], event)
        elif isinstance(settings.value["hooks"][event], list):
            settings.append(["hooks", event], group)
        else:
            raise ValueError(f'its "hooks.{event}" is not a list')


def remove_hooks(settings: JsonText) -> None:
    for hook in reversed(find_hooks(settings.value, is_ours)):
        _remove(settings, hook)
