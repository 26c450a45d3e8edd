"""Questions put to the notes: their queue, their answers and the saved conversations."""
