import { DEFAULT_PROMPT_STYLE, type Prompt } from '../../src/core/task.ts';
import type { Paper } from './papers.ts';
import { isTag, type Snippet, type TaggedFile } from './snippets.ts';
import { splitLines } from './split-lines.ts';
import type { Wording } from './wording.ts';

/** About 1,000 tokens. Providers cache nothing shorter. */
const SHORTEST_PREFIX = 4000;

/** Upstream's two prompts, byte for byte, each split where a paper's snippets begin to differ. */
export function promptsOf(
  paper: Paper,
  file: TaggedFile,
  snippet: Snippet,
  { withPaper, withoutPaper, placeholder }: Wording,
): Record<string, Prompt<string>> {
  // Upstream loses a context file's line breaks, and its published scores were measured that way.
  const context = paper.context.map(({ path, text }) => `## ${path}\n\n${splitLines(text).join('')}\n\n`).join('');
  const masked = mask(file, snippet, placeholder);
  return {
    [DEFAULT_PROMPT_STYLE]: prompt(withPaper[0] + paper.text + withPaper[1] + context, masked + withPaper[2]),
    'no-paper': prompt(withoutPaper[0] + context, masked + withoutPaper[1]),
  };
}

function prompt(shared: string, rest: string): Prompt<string> {
  return shared.length < SHORTEST_PREFIX ? { prefix: null, rest: shared + rest } : { prefix: shared, rest };
}

function mask({ lines }: TaggedFile, snippet: Snippet, placeholder: Wording['placeholder']): string {
  const note = placeholder[0] + snippet.name + placeholder[1] + snippet.linesOfCode + placeholder[2];
  // Each line of the note is followed by a blank one.
  const noteLines = note.split('\n').map((line) => `${' '.repeat(snippet.indent)}${line}\n`);
  return [...lines.slice(0, snippet.opening), ...noteLines, ...lines.slice(snippet.closing + 1)]
    .filter((line) => !isTag(line))
    .join('\n');
}
