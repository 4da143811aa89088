import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import pLimit from 'p-limit';
import type { Blobs } from '../core/ports.ts';
import { SNAPSHOT_FORMAT, type Snapshot, type Source, type Suite, type SuiteContent } from '../core/suite.ts';
import type { BlobRef, Task } from '../core/task.ts';

const WRITES_AT_ONCE = 16;

/** Stores a suite's content by its hash, and returns the snapshot's key: the same content has the same key. */
export async function storeSnapshot(
  blobs: Blobs,
  content: SuiteContent<Source>,
  builtIn: Suite | null,
): Promise<string> {
  const limit = pLimit(WRITES_AT_ONCE);
  const put = (source: Source): Promise<BlobRef> =>
    limit(async () => {
      const data = typeof source === 'string' ? Buffer.from(source) : await readFile(source.path);
      const key = `content/${createHash('sha256').update(data).digest('hex')}`;
      if (!(await blobs.has(key))) await blobs.put(key, data);
      return { key, bytes: data.length };
    });

  const storeTask = async (task: Task<Source>): Promise<Task> => {
    const { answer } = task.grader;
    return {
      ...task,
      prompts: await mapValues(task.prompts, async ({ prefix, rest }) => ({
        prefix: prefix === null ? null : await put(prefix),
        rest: await put(rest),
      })),
      reference: await put(task.reference),
      grader: {
        ...task.grader,
        answer: { ...answer, before: await put(answer.before), after: await put(answer.after) },
      },
    };
  };

  const snapshot: Snapshot = {
    format: SNAPSHOT_FORMAT,
    ...content,
    builtIn: builtIn?.name ?? null,
    hasUpstreamRule: Boolean(builtIn?.upstream),
    tasks: await Promise.all(content.tasks.map(storeTask)),
    fileSets: await mapValues(content.fileSets, (files) => mapValues(files, put)),
    published: content.published === null ? null : await put(content.published),
  };
  return (await put(JSON.stringify(snapshot))).key;
}

async function mapValues<In, Out>(
  record: Record<string, In>,
  map: (value: In) => Promise<Out>,
): Promise<Record<string, Out>> {
  return Object.fromEntries(
    await Promise.all(Object.entries(record).map(async ([key, value]) => [key, await map(value)])),
  );
}
