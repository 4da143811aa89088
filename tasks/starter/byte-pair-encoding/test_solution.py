import itertools
import random
import unittest

from solution import encode_bpe, train_bpe

A, B, C, SPACE = b"abc "
# Stands between chunks. No token has this id.
WALL = chr(9999)


def as_characters(texts):
    """With one character for each token, str.count and str.replace do the counting and merging."""
    return WALL.join(text.encode().decode("latin-1") for text in texts).replace(" ", WALL + " ")


def by_string_replacement(texts, max_merges):
    corpus, spelling, merges = as_characters(texts), {chr(i): chr(i) for i in range(256)}, []
    for new in map(chr, range(256, 256 + max_merges)):
        pairs = {a + b for a, b in itertools.pairwise(corpus) if WALL not in (a, b) and corpus.count(a + b) > 1}
        if pairs:
            a, b = max(sorted(pairs, key=lambda pair: [spelling[token] for token in pair]), key=corpus.count)
            corpus, spelling[new] = corpus.replace(a + b, new), spelling[a] + spelling[b]
            merges.append((ord(a), ord(b)))
    return merges, [ord(token) for token in corpus if token != WALL]


def train(texts, max_merges):
    return [(int(left), int(right)) for left, right in train_bpe(list(texts), max_merges)]


def encode(text, merges):
    return [int(token) for token in encode_bpe(text, list(merges))]


class BytePairEncoding(unittest.TestCase):
    def test_random_corpora(self):
        rng = random.Random(0)
        for max_merges in [3, 8, 40] * 4:
            texts = ["".join(rng.choices("aaabbc  \né", k=50)) for _ in range(3)]
            merges, tokens = by_string_replacement(texts, max_merges)
            self.assertEqual(train(texts, max_merges), merges)
            self.assertEqual([token for text in texts for token in encode(text, merges)], tokens)

    def test_overlapping_pairs_count_once(self):
        self.assertEqual(train(["aaa"], 5), [])
        self.assertEqual(train(["aaaa"], 5), [(A, A)])

    def test_ties_go_by_bytes_and_not_by_id(self):
        self.assertEqual(train(["abc", "abc", "ab", "ca", "ca"], 5), [(A, B), (256, C), (C, A)])

    def test_chunk_boundaries(self):
        self.assertEqual(train(["a a a"], 5), [(SPACE, A)])
        self.assertEqual(encode("a  b", [(A, SPACE), (SPACE, SPACE), (SPACE, B)]), [A, SPACE, 258])

    def test_encoding_follows_the_order_of_merges(self):
        self.assertEqual(encode("abc", [(B, C), (A, B)]), [A, 256])
        self.assertEqual(encode("aaaaa", [(A, A), (256, A)]), [256, 257])

    def test_nothing_to_do(self):
        self.assertEqual(train([], 3), [])
        self.assertEqual(train(["", "abab"], 0), [])
        self.assertEqual(encode("", [(A, B)]), [])
