import type { AnswerSlot } from '../core/task.ts';
import { type FencedBlock, fencedBlocks } from './fenced-blocks.ts';
import { pythonLines } from './python-lines.ts';
import { reindent } from './reindent.ts';

type Slot = Pick<AnswerSlot, 'indent' | 'defines'>;

const PYTHON = /^(python|py)\d*(\.\d+)?$/;
const INTRODUCES_OUTPUT = /\b(outputs?|prints?)\W*$/i;
const STATEMENT_PATTERNS = [
  /^(return|raise|yield|assert|del|import|global|nonlocal)\s+\S|^(return|pass|break|continue|raise)\s*(#|$)/,
  /^from [\w.]+ import |^@\w|^(async )?def \w+\s*\(|^class \w+\s*[(:]/,
  /^(if|elif|for|while|with|except)\b.*(:|[(,\\])\s*(#.*)?$|^(else|try|finally)\s*:/,
  /^[A-Za-z_(*]([\w.*()]|, ?|\[[^\]]*\])*(: ?[\w.[\], |]+)?\s*([-+*/%@&|^]|\/\/|\*\*)?=(?!=)/,
  /^(?!(array|tensor|torch\.Size)\()[A-Za-z_][\w.]*(\[[^\]]*\][\w.]*)?\(/,
];

function isStatement(line: string): boolean {
  const start = line.trim().slice(0, 200);
  return STATEMENT_PATTERNS.some((pattern) => pattern.test(start));
}

/** The solution in a reply's visible text, as whole lines indented for the slot. Null if it holds no code. */
export function extractAnswer(text: string, slot: Slot): string | null {
  const lines = text.replace(/^\uFEFF/, '').split(/\r\n?|\n/);
  const blocks = fencedBlocks(lines);
  const code = chooseBlock(blocks, slot) ?? unfencedCode(blocks.length ? linesBeforeFence(lines) : lines);
  if (!code.some((line) => line.trim())) return null;
  return `${reindent(code, slot.indent).join('\n')}\n`;
}

/** The last block that can be the solution: a later one may correct an earlier one. */
function chooseBlock(blocks: FencedBlock[], slot: Slot): string[] | undefined {
  const filled = blocks.filter(({ lines }) => lines.some((line) => line.trim()));
  const tagged = filled.filter(({ language }) => PYTHON.test(language));
  const untagged = filled.filter(({ language }) => !language);
  const hasCode = (block: FencedBlock) => block.lines.some(isStatement) && !block.lines[0]?.startsWith('>>>');
  const notOutput = (block: FencedBlock) => !INTRODUCES_OUTPUT.test(block.leadIn.slice(-40));
  const definesAll = (block: FencedBlock) => slot.defines.every((name) => defines(block, name));
  const definesAny = (block: FencedBlock) => slot.defines.some((name) => defines(block, name));

  const tests = slot.defines.length ? [definesAll, definesAny] : [];
  for (const test of tests) {
    const block = tagged.findLast(test) ?? untagged.findLast(test);
    if (block) return block.lines;
  }
  const withCode = untagged.filter(hasCode);
  const block = tagged.findLast(hasCode) ?? tagged.at(-1) ?? withCode.findLast(notOutput) ?? withCode[0];
  return block?.lines;
}

function defines({ lines }: FencedBlock, name: string): boolean {
  return lines.some((line) => /^\s*(?:async def|def|class)\s+(\w+)/.exec(line)?.[1] === name);
}

function linesBeforeFence(lines: string[]): string[] {
  return lines.slice(
    0,
    Math.max(
      lines.findIndex((line) => /```|~~~/.test(line)),
      0,
    ),
  );
}

/** From the first statement up to the first line of prose. */
function unfencedCode(lines: string[]): string[] {
  const start = lines.findIndex(isStatement);
  if (start < 0) return [];
  const rest = pythonLines(lines.slice(start));
  const end = rest.findIndex(({ text, startsStatement }) => startsStatement && isProse(text));
  return lines.slice(start, end < 0 ? undefined : start + end);
}

/** Two words side by side, or a label, at the margin. No statement starts so without a keyword. */
function isProse(line: string): boolean {
  const keyword = /^(if|elif|else|for|while|with|try|except|finally|def|class|async|await|match|case|not|lambda)\b/;
  const prose = /^([-*] |\d+\. |\*\*|`|[\w'’]+[,:]? [A-Za-z`]|\w+[:.!]\s*$)/;
  return prose.test(line.slice(0, 200)) && !keyword.test(line) && !isStatement(line);
}
