from itertools import chain

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from emendo.runtime.pool import Memory, Pool

SETTINGS = {"decoder_attention_heads": 2, "decoder_layers": 1, "d_model": 4}


@given(st.lists(st.tuples(st.integers(1, 9), st.integers(0, 9), st.booleans()), max_size=20))
def test_sentences_come_and_go_and_each_keeps_what_it_wrote(sentences):
    pool, staying, most = Pool(SETTINGS, 4, np.float16), {}, 0
    for mark, (length, written, leaves) in enumerate(sentences):
        memory = staying[mark] = Memory(np.zeros(0), pool.take(length), [])
        pool.make_room(memory, written)
        pool.write(memory.source + memory.own, np.full((length + written, 8), mark))
        most = max(most, len(cells := [*chain(*(one.source + one.own for one in staying.values()))]))
        assert max(cells) < most, "a cell that was given back lay idle"
        assert all((pool.tensors[:, one.source + one.own] == own).all() for own, one in staying.items())
        if leaves:
            pool.give_back(staying.pop(min(staying)))
