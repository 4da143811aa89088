import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

/** Task id to lines of code, in the importer's order. */
export const MINI_WEIGHTS = {
  'softmax/whole softmax': 4,
  'softmax/shift by the maximum': 1,
  'softmax/normalise': 2,
  'momentum/velocity': 1,
  'momentum/step, then return': 2,
  'standardise/mean': 1,
  'standardise/variance': 2,
  'standardise/scale: x/std': 2,
};

/** Published model to the tasks that it passed. */
export const MINI_PUBLISHED = {
  MODEL_STRONG: Object.keys(MINI_WEIGHTS).filter((id) => id !== 'softmax/whole softmax'),
  MODEL_WEAK: ['softmax/shift by the maximum', 'standardise/mean'],
};

const PAPERS = `- id: softmax
  title: A Softmax That Does Not Overflow
  first_commit_date: 2024-06-10
  annotated_file_paths: softmax.py
  context_file_paths: null

- id: momentum
  title: Heavy Steps
  first_commit_date: 2025-02-20
  annotated_file_paths: optim/momentum.py
  context_file_paths: optim/settings.py

- id: standardise
  title: Zero Mean, Unit Variance
  first_commit_date: 2025-03-05
  annotated_file_paths:
    - moments.py
    - scale.py
  context_file_paths: null
`;

const PROMPT_SOURCE = `async def run_inference(masked_code_str, paper_tex, clients, wo_paper=False):
    opening = f"""Read this article.
{paper_tex}
"""
    bare_opening = "No article this time.\\n"
    request = f"""One part of this program is gone:
{masked_code_str}
Send that part alone, in a python fence, {{indented}} to fit.
"""
    if wo_paper:
        prompt = bare_opening + request
    else:
        prompt = opening + request
    return await clients.run(user_message=prompt)
`;

const PLACEHOLDER_SOURCE = `class File:
    def build_replaced_code(self, placeholder_lines=None, snippet=None):
        num_lines = snippet.size
        if placeholder_lines is None:
            placeholder_lines = [f"# GAP: {snippet.name}", f"# Size: {num_lines}"]
        return placeholder_lines
`;

const SOFTMAX = `import math


def softmax(scores):
    # <paper2code name="whole softmax">
    # <paper2code name="shift by the maximum">
    shifted = [score - max(scores) for score in scores]
    # </paper2code name="shift by the maximum">

    # No exponent is above zero now.
    powers = [math.exp(score) for score in shifted]
    # <paper2code name="normalise">
    total = sum(powers)
    return [power / total for power in powers]
    # </paper2code name="normalise">
    # </paper2code name="whole softmax">
`;

const MOMENTUM = `from optim.settings import DECAY, RATE


class Momentum:
    def __init__(self):
        self.velocity = 0.0

    def step(self, weight, gradient):
        # <paper2code name="velocity">
        self.velocity = DECAY * self.velocity + gradient
        # </paper2code name="velocity">
        # <paper2code name="step, then return">
        weight -= RATE * self.velocity
        return weight
        # </paper2code name="step, then return">
`;

const MOMENTS = `def moments(values):
    # <paper2code name="mean">
    mean = sum(values) / len(values)
    # </paper2code name="mean">
    # <paper2code name="variance">
    squares = [(value - mean) ** 2 for value in values]
    variance = sum(squares) / len(values)
    # </paper2code name="variance">
    return mean, variance
`;

// No final newline, like several of upstream's files.
const SCALE = `from moments import moments


def standardise(values):
    mean, variance = moments(values)
    # <paper2code name="scale: x/std">
    std = variance**0.5
    return [(value - mean) / std for value in values]
    # </paper2code name="scale: x/std">`;

function testFile(imports: string, body: string) {
  return `import unittest

${imports}


class PaperTest(unittest.TestCase):
${body}


if __name__ == "__main__":
    unittest.main()
`;
}

function publishedResults() {
  const results = {};
  for (const [id, lines] of Object.entries(MINI_WEIGHTS)) {
    const [paper, ...name] = id.split('/');
    results[paper] ??= { results: {} };
    for (const [model, passes] of Object.entries(MINI_PUBLISHED)) {
      results[paper].results[model] ??= { results: {} };
      const sample = { snippet_code_line_count: lines, completion_idx: 0, passed: passes.includes(id) };
      results[paper].results[model].results[name.join('/')] = [sample];
    }
  }
  return JSON.stringify({ results }, null, 2);
}

export const MINI_FILES: Record<string, string> = {
  'core/annotation/utils/run_inference.py': PROMPT_SOURCE,
  'core/annotation/models/file.py': PLACEHOLDER_SOURCE,
  'outputs/20llms_greedy/2025-05-12-17-13-20/overall_stats.json': publishedResults(),
  'pset/papers.yaml': PAPERS,

  // The one paper that is long enough to be cached.
  'pset/softmax/paper2code_paper.tex': 'Subtract the largest score, exponentiate, and divide by the sum.\n'.repeat(100),
  'pset/softmax/softmax.py': SOFTMAX,
  'pset/softmax/softmax_ref.py': SOFTMAX,
  'pset/softmax/paper2code_test.py': testFile(
    'from softmax import softmax\nfrom softmax_ref import softmax as expected_softmax',
    `    def check(self, scores):
        for found, expected in zip(softmax(scores), expected_softmax(scores), strict=True):
            self.assertAlmostEqual(found, expected)

    def test_small_scores(self):
        self.check([0.5, -1.0, 2.0])

    def test_large_scores(self):
        self.check([1000.0, 1001.0])`,
  ),

  'pset/momentum/paper2code_paper.md': 'Decay the velocity, add the gradient, and step against the result.\n',
  'pset/momentum/optim/momentum.py': MOMENTUM,
  'pset/momentum/optim/settings.py': 'DECAY = 0.5\nRATE = 0.1\n',
  'pset/momentum/paper2code_test.py': testFile(
    'from optim.momentum import Momentum',
    `    def test_two_steps(self):
        optimiser = Momentum()
        self.assertAlmostEqual(optimiser.step(1.0, 2.0), 0.8)
        self.assertAlmostEqual(optimiser.step(0.8, 2.0), 0.5)`,
  ),

  'pset/standardise/paper2code_paper.tex': 'Use $(x - \\mu) / \\sigma$, with the population’s $\\sigma$.\n',
  'pset/standardise/moments.py': MOMENTS,
  'pset/standardise/scale.py': SCALE,
  'pset/standardise/paper2code_test.py': testFile(
    'from scale import standardise',
    `    def test_two_values(self):
        self.assertEqual(standardise([1.0, 5.0]), [-1.0, 1.0])`,
  ),
};

/** A ResearchCodeBench checkout in miniature: upstream's format, our own words, and only the standard library. */
export async function writeMiniCheckout(folder: string) {
  for (const [path, text] of Object.entries(MINI_FILES)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), text);
  }
}
