import re
from collections import Counter
from itertools import pairwise


def _chunks(text):
    return [list(chunk.encode()) for chunk in re.split("(?= )", text)]


def _merged(tokens, pair, new_id):
    result = []
    for token in tokens:
        if result and (result[-1], token) == pair:
            result[-1] = new_id
        else:
            result.append(token)
    return result


def train_bpe(texts, max_merges):
    chunks = [chunk for text in texts for chunk in _chunks(text)]
    spelling = [bytes([byte]) for byte in range(256)]
    merges = []
    while len(merges) < max_merges:
        counts = Counter()
        for chunk in chunks:
            for pair in set(pairwise(chunk)):
                counts[pair] += len(chunk) - len(_merged(chunk, pair, -1))
        if max(counts.values(), default=0) < 2:
            break
        best = min(counts, key=lambda pair: (-counts[pair], spelling[pair[0]], spelling[pair[1]]))
        chunks = [_merged(chunk, best, len(spelling)) for chunk in chunks]
        spelling.append(spelling[best[0]] + spelling[best[1]])
        merges.append(best)
    return merges


def encode_bpe(text, merges):
    chunks = _chunks(text)
    for new_id, pair in enumerate(merges, start=256):
        chunks = [_merged(chunk, pair, new_id) for chunk in chunks]
    return [token for chunk in chunks for token in chunk]
