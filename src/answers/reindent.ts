import { type PythonLine, pythonLines } from './python-lines.ts';

const TAB = '    ';

const marginOf = (text: string): string => /^[ \t]*/.exec(text)?.[0] ?? '';
const widthOf = ({ text }: PythonLine): number => marginOf(text).replaceAll('\t', TAB).length;

/** Moves code so that its outermost statements stand at `indent`. Code that starts there is left as it is. */
export function reindent(code: string[], indent: number): string[] {
  const lines = pythonLines(code);
  const statements = lines.filter((line) => line.startsStatement);
  const [first, ...others] = statements;
  if (!first) return code;

  const leastOther = others.reduce((least, line) => Math.min(least, widthOf(line)), Number.POSITIVE_INFINITY);
  const firstWidth = lostItsMargin(lines, first, others, leastOther) ? leastOther : widthOf(first);
  if (widthOf(first) === indent && firstWidth === indent && marginOf(first.text) === ' '.repeat(indent)) return code;

  const shift = indent - Math.min(firstWidth, leastOther);
  return lines.map((line) => {
    if (line.inString || !line.text.trim()) return line.text;
    const width = (line === first ? firstWidth : widthOf(line)) + shift;
    return ' '.repeat(Math.max(width, 0)) + line.text.slice(marginOf(line.text).length);
  });
}

/** Whether the first line alone was trimmed, as happens to a reply that starts with code. */
function lostItsMargin(lines: PythonLine[], first: PythonLine, others: PythonLine[], leastOther: number): boolean {
  const [second] = others;
  if (!second || widthOf(first) > 0 || leastOther === 0) return false;
  const firstStatement = lines.slice(lines.indexOf(first), lines.indexOf(second));
  const opensBlock = firstStatement.findLast(({ lastToken }) => lastToken)?.lastToken === ':';
  return !opensBlock || widthOf(second) > leastOther;
}
