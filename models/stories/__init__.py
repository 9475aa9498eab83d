"""Reports of one event make a story; each real turn of it is a development."""

import numpy as np

# A report's terms, hashed. A particular is a name or number in its headline.
TERM_SPACE = 2**20
SKETCH = np.dtype([("term", "<u4"), ("weight", "<f2"), ("particular", "?")])
