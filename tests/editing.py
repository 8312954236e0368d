from gemviz.data.edits import Edits


def edited(sample, text):
    """`text` spells hand edits as a link does."""
    return Edits.parse(text).applied_to(sample)
