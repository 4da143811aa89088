import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.ts';
import { cutOut, isTag, parseTaggedFile } from '../../tasks/researchcodebench/snippets.ts';

const SEEDED = { seed: 1, numRuns: 500 };
const CODE = ['x = 1', 'y = "#"  # a note', 's = \'# <paper2code name="in a string">\''];
const FILLER = ['', '  ', '# a note', '# <paper2code name="">', '# <paper2code name="a"> and more'];

const { items } = fc.letrec((tie) => ({
  items: fc.array(fc.oneof({ maxDepth: 4 }, fc.constantFrom(...CODE, ...FILLER), tie('block')), { maxLength: 4 }),
  block: fc.record({
    name: fc.string({ minLength: 1 }).filter((name) => !name.includes('"')),
    deeper: fc.nat(4),
    inside: tie('items'),
  }),
}));

/** Writes a tree as lines, and says which snippets they hold. */
function render(tree, margin = 0) {
  const result = { lines: [], snippets: [], linesOfCode: 0 };
  for (const item of tree) {
    if (typeof item === 'string') {
      result.lines.push(' '.repeat(margin) + item);
      result.linesOfCode += Number(CODE.includes(item));
      continue;
    }
    const indent = margin + item.deeper;
    const { lines, snippets, linesOfCode } = render([...item.inside, CODE[0]], indent);
    const tag = (slash) => `${' '.repeat(indent)}# <${slash}paper2code name="${item.name}">`;
    result.lines.push(tag(''), ...lines, tag('/'));
    result.snippets.push({ name: item.name, indent, linesOfCode, body: `${lines.join('\n')}\n` }, ...snippets);
    result.linesOfCode += linesOfCode;
  }
  return result;
}

test('any nesting of tags gives back the snippets that were written', () => {
  const property = fc.property(items, fc.constantFrom('', '\n'), (tree, ending) => {
    const written = render(tree);
    const text = written.lines.join('\n') + ending;
    const file = parseTaggedFile(text, 'model.py');
    const found = file.snippets.map((snippet) => {
      const { before, body, after } = cutOut(file, snippet);
      expect(before + body + after).toBe(text);
      return { name: snippet.name, indent: snippet.indent, linesOfCode: snippet.linesOfCode, body };
    });
    expect(found).toEqual(written.snippets);
  });
  fc.assert(property, SEEDED);
});

test('losing or repeating any one tag is an error that names a line with a tag', () => {
  const property = fc.property(items, fc.nat(), fc.boolean(), (tree, pick, repeat) => {
    const { lines } = render(tree);
    const tags = [...lines.keys()].filter((index) => isTag(lines[index]));
    fc.pre(tags.length > 0);
    const index = tags[pick % tags.length];
    const damaged = repeat ? lines.toSpliced(index, 0, lines[index]) : lines.toSpliced(index, 1);
    expect(() => parseTaggedFile(damaged.join('\n'), 'model.py')).toThrow(
      expect.toSatisfy(
        (error) => error instanceof InputError && isTag(damaged[error.message.match(/^model\.py, line (\d+)/)[1] - 1]),
      ),
    );
  });
  fc.assert(property, SEEDED);
});
