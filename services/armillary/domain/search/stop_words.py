"""English words too common to tell one passage from another. Titles keep them."""

_WORDS = """
    a about above after again against all am an and any are arent as at be because been before being below between
    both but by can cannot cant could couldnt did didnt do does doesnt doing dont down during each few for from further
    had hadnt has hasnt have havent having he her here hers herself him himself his how i if im in into is isnt it its
    itself ive just me more most my myself no nor not now of off on once only or other our ours ourselves out over own
    s same she should shouldnt so some such t than that the their theirs them themselves then there these they theyre
    this those through to too under until up very was wasnt we were werent what when where which while who whom why
    will with wont would wouldnt you your youre yours yourself yourselves
"""
STOP_WORDS = frozenset(_WORDS.split())
