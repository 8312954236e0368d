"""What a reader must know beside a table's certificate, though it is no evidence against it."""

from collections.abc import Collection

from gemviz.tabular.preparing.choice import Chosen
from gemviz.tabular.preparing.identifiers import follows_the_file
from gemviz.tabular.reading.columns import Column
from gemviz.tabular.reading.names import listed


def sample_cautions(used: Chosen, complete: int, measurements: Collection[Column]) -> list[str]:
    """`complete` rows have every feature. The user has vouched that `measurements` are no IDs."""
    said = []
    if 2 * complete < len(used.table):
        said.append(
            f"Only {complete:,} of {len(used.table):,} rows are complete, and the bounds say "
            "nothing of rows like the others. Leaving out patchy features keeps more."
        )
    if names := [c.name for c in used.features if c not in measurements and follows_the_file(c)]:
        said.append(
            f"The file is in the order of {listed(names)}. That does no harm if it is a "
            "measurement. If it is an ID or a time, leave it out: new rows will lie outside its "
            "range."
        )
    return said
