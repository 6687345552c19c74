from streamer.rules.word_alignment import symmetrize


def test_links_grow_from_those_that_both_directions_share():
    shared, neighbor, of_free_words, stray = (0, 0), (0, 1), (5, 5), (0, 3)
    links = symmetrize({shared, neighbor, stray}, {shared, of_free_words})
    assert links == {shared, neighbor, of_free_words}
