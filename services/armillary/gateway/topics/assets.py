"""The `assets` event, which only says to refetch."""

from armillary.domain.assets.schemas import AssetsChanged
from armillary.domain.assets.survey import TOPIC
from armillary.gateway.hub import Topic

ASSETS = Topic(TOPIC, changes=lambda _notices: AssetsChanged())
