"""Hermes Agent's hooks. Its database tells all, so a hook only serves to wake the companion's sender."""

from armillary.domain.sessions.dialects import fields
from armillary.domain.sessions.dialects.fields import Payload
from armillary.domain.sessions.dialects.results import CallDetail
from armillary.domain.sessions.signals import Reading


def session_id(payload: Payload) -> str | None:
    return fields.identifier(payload, "session_id")


def read(payload: Payload) -> Reading:
    return Reading(ambient=True)


def result(payload: Payload) -> CallDetail:
    return CallDetail()
