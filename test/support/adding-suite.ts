const testOf = (n) => `import unittest

from solution import add


class Add(unittest.TestCase):
    def test_adds(self):
        self.assertEqual(add(10), ${10 + n})
`;

export const fenced = (code) => `\`\`\`python\n${code}\n\`\`\``;
export const adder = (n) => `def add(x):\n    return x + ${n}`;
export const numberIn = (prompt) => Number(/adds (\d+)/.exec(prompt)[1]);
export const rightReply = (prompt) => fenced(adder(numberIn(prompt)));

/** Writes ./adding, a suite whose task add-N asks for a function that adds N. */
export function writeAddingSuite(workspace, count, defaults = '{}') {
  const numbers = Array.from({ length: count }, (_, n) => n);
  const tasks = numbers.map((n) => `  - id: add-${n}\n`).join('');
  workspace.write(
    'adding/suite.yaml',
    `format: 1\nname: adding\nsettings: {temperature: 0}\ndefaults: ${defaults}\ntasks:\n${tasks}`,
  );
  for (const n of numbers) {
    workspace.write(`adding/add-${n}/prompt.md`, `Write add(x), which adds ${n}.\n`);
    workspace.write(`adding/add-${n}/reference.py`, `${adder(n)}\n`);
    workspace.write(`adding/add-${n}/test_solution.py`, testOf(n));
  }
  return './adding';
}
