"""English forms that no stemmer can trace to their word. Ambiguous ones, like `left` and `saw`, are not here."""

_FORMS = """
    ate:eat became:become began:begin begun:begin bought:buy broke:break broken:break brought:bring built:build
    came:come caught:catch children:child chose:choose chosen:choose dealt:deal drank:drink drawn:draw drew:draw
    driven:drive drove:drive eaten:eat fallen:fall fed:feed feet:foot fell:fall felt:feel flew:fly flown:fly
    forgot:forget forgotten:forget fought:fight found:find froze:freeze frozen:freeze gave:give given:give goes:go
    gone:go got:get gotten:get grew:grow grown:grow heard:hear held:hold hid:hide hidden:hide indices:index kept:keep
    knew:know known:know learnt:learn lost:lose made:make meant:mean men:man met:meet mice:mouse paid:pay ran:run
    ridden:ride rode:ride said:say sang:sing sat:sit seen:see sent:send shown:show slept:sleep sold:sell sought:seek
    spent:spend spoke:speak spoken:speak stole:steal stolen:steal stood:stand sung:sing swam:swim taken:take
    taught:teach teeth:tooth thought:think threw:throw thrown:throw told:tell took:take understood:understand
    went:go woke:wake women:woman won:win wore:wear worn:wear written:write wrote:write
"""
BASE_FORMS = dict(pair.split(":") for pair in _FORMS.split())
