import type { Reply } from '../core/model.ts';
import type { Blobs } from '../core/ports.ts';
import { readBlobJson } from '../core/read-blob.ts';
import type { PlacedAttempt } from '../core/run-attempts.ts';
import type { ReplayLine } from '../models/replay-file.ts';
import { attemptRow } from './attempt-row.ts';
import { plainText } from './plain-text.ts';

/** An attempt's line in an export, or null if it has none. */
type ExportLine = (placed: PlacedAttempt, blobs: Blobs) => Promise<string | null>;

const jsonLine = (value: unknown): string => `${plainText(JSON.stringify(value))}\n`;

export const EXPORT_FORMATS = {
  jsonl: async (placed) => jsonLine(attemptRow(placed)),

  async replay({ attempt, task, snapshot }, blobs) {
    const line = { task: task.id, suite: snapshot.name };
    if (attempt.reply) {
      const { text, finish } = await readBlobJson<Reply>(blobs, attempt.reply.key);
      return jsonLine({ ...line, reply: text, finish } satisfies ReplayLine);
    }
    // A prompt that the provider turned down counts against the model, so its replay must too.
    const reason = attempt.verdict?.reason;
    const turnedDown = reason === 'refused' || reason === 'context_limit';
    return turnedDown ? jsonLine({ ...line, reply: null, finish: reason } satisfies ReplayLine) : null;
  },
} satisfies Record<string, ExportLine>;
