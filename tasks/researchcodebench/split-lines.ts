// biome-ignore lint/suspicious/noControlCharactersInRegex: Python ends a line at each of these.
const LINE_BREAK = /\r\n|[\n\v\f\r\x1c-\x1e\x85\u2028\u2029]/;

/** Python's `str.splitlines`, through which upstream passes all code, its own and the model's. */
export function splitLines(text: string): string[] {
  const lines = text.split(LINE_BREAK);
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

export function asWholeLines(lines: string[]): string {
  return lines.map((line) => `${line}\n`).join('');
}
