import { pythonScanner } from './python-lines.ts';

export interface FencedBlock {
  /** In lower case; empty if untagged. */
  language: string;
  lines: string[];
  /** The last line of prose before it. */
  leadIn: string;
}

const OPENING = /^\s*(`{3,}|~{3,})[ \t]*\{?\.?([\w+#-]*)[^`]*$/;
const OPENING_AFTER_PROSE = /[^`](```)(py\w*)\s*$/i;

/** Finds fenced blocks as models write them: a fence may follow prose, close on a code line, or never close. */
export function fencedBlocks(lines: string[]): FencedBlock[] {
  const blocks: FencedBlock[] = [];
  let open: { fence: string; block: FencedBlock } | null = null;
  let leadIn = '';
  let scan = pythonScanner();
  for (const line of lines) {
    if (!open) {
      const [, fence, language = ''] =
        OPENING.exec(line.slice(0, 200)) ?? OPENING_AFTER_PROSE.exec(line.slice(-40)) ?? [];
      if (fence) {
        open = { fence, block: { language: language.toLowerCase(), lines: [], leadIn } };
        blocks.push(open.block);
        leadIn = '';
        scan = pythonScanner();
      } else if (line.trim()) leadIn = line;
    } else if (open.block.language.startsWith('py') && scan(line).inString) {
      open.block.lines.push(line);
    } else if (line.trimStart().startsWith(open.fence)) {
      open = null;
    } else if (line.trimEnd().endsWith(open.fence) && !line.includes('#')) {
      open.block.lines.push(line.slice(0, line.lastIndexOf(open.fence)));
      open = null;
    } else {
      open.block.lines.push(line);
    }
  }
  return blocks;
}
