import type { UpstreamRule } from '../../src/core/suite.ts';
import { asWholeLines, splitLines } from './split-lines.ts';

const OPENING = '```python\n';
const CLOSING = '```';
const FAILURE_WORDS = ['Error:', 'Exception:', 'Traceback', 'failed'];

export const upstreamRule: UpstreamRule = {
  /** The last closed block, found from the left: backticks that close one block cannot open the next. */
  extract(reply) {
    let block = '';
    let opening = reply.indexOf(OPENING);
    while (opening !== -1) {
      const closing = reply.indexOf(CLOSING, opening + OPENING.length);
      if (closing === -1) break;
      block = reply.slice(opening + OPENING.length, closing);
      opening = reply.indexOf(OPENING, closing + CLOSING.length);
    }
    return asWholeLines(splitLines(block));
  },

  passed({ exitCode, stdout, stderr }) {
    return exitCode === 0 && !FAILURE_WORDS.some((word) => stdout.includes(word) || stderr.includes(word));
  },
};
