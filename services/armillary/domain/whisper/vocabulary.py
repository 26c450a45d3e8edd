"""Words that any prompt may hold, whatever it is about."""

import re

from armillary.domain.search.stop_words import STOP_WORDS
from armillary.domain.search.words import stem

_ACKNOWLEDGING = """
    ok okay kk yes yeah yep yup nope nah sure fine good great nice cool perfect awesome excellent right correct exactly
    alright agreed approved lgtm sgtm thanks thank thx ty cheers please pls go ahead continue proceed carry keep going
    next done stop wait cancel undo retry try looks look sounds sound seems works worked work makes sense got see well
    hi hello hey bye hm hmm oh ah wow lol sorry never mind nevermind one first second last option let lets much lot job
    danke bitte ja nein weiter merci oui non gracias si vale да нет спасибо
    好的 谢谢 继续 可以 是的 はい ありがとう 続けて
"""
_EVERYDAY = """
    add also always another anything around ask back bad better bit call change check code come create describe
    difference different easy even every everything example explain fail file find fix function get give happen help
    implement instead issue know like line list little long make many may might move must name need new old people
    problem put really remove replace run say set show simple since small something start still take tell thing think
    three time turn two update use used user using value want way without write wrong yet
    der die das und ist ein eine nicht mit ich wie den von zu le la les des et est un une pour que dans pas de du el los
    las es en por para con como
    什么 怎么 这个 一个 我们 一下 如何 为什 帮我 不是 没有 需要 使用
"""
_PARTICLES = re.compile("[\u3041-\u309f]+|[a-z]|\\d")

ACKNOWLEDGING = frozenset(_ACKNOWLEDGING.split())
_UNTELLING = frozenset(map(stem, (*ACKNOWLEDGING, *_EVERYDAY.split(), *STOP_WORDS)))


def is_telling(term: str) -> bool:
    return term not in _UNTELLING and not _PARTICLES.fullmatch(term)
