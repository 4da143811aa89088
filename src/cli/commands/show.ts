import { InputError } from '../../core/errors.ts';
import type { Reply } from '../../core/model.ts';
import type { Blobs } from '../../core/ports.ts';
import { readBlobJson } from '../../core/read-blob.ts';
import { type PlacedAttempt, runAttempts } from '../../core/run-attempts.ts';
import type { GradingLog } from '../../core/verdict.ts';
import { type AttemptRow, attemptRow } from '../../reports/attempt-row.ts';
import { dollars, oneLine } from '../../reports/plain-text.ts';
import { modelNamed, openRun } from '../local-state.ts';
import { answer, type CommonFlags } from '../output.ts';

type Shown = AttemptRow & Record<'reasoning' | 'reply' | keyof GradingLog, string | null>;

export default async function show(
  id: string,
  taskId: string,
  flags: CommonFlags & { model?: string; sample?: number },
): Promise<void> {
  const { home, run, layout } = await openRun(id);
  const model = flags.model === undefined ? null : modelNamed(run, flags.model);
  const positions = [...layout.tasks.keys()].filter((position) => layout.taskAt(position).task.id === taskId);
  const listing = `List its attempts with: proctor export ${id}`;
  if (!positions.length) throw new InputError(`Run ${id} has no task "${taskId}". ${listing}`);

  const shown: Shown[] = [];
  for (const position of positions) {
    const range = { from: layout.slots.firstIndexOf(position), to: layout.slots.firstIndexOf(position + 1) };
    for await (const placed of runAttempts(home, layout, run, range)) {
      const { slot } = placed;
      const wanted = slot.model === (model ?? slot.model) && slot.sample === (flags.sample ?? slot.sample);
      if (wanted) shown.push(await withTexts(home.blobs, placed));
    }
  }
  if (!shown.length) {
    const why = (await layout.unavailable(home.blobs, run)).get(positions[0] as number);
    throw new InputError(
      why ? `"${taskId}" was unavailable. ${why.reason} ${why.remedy}` : `Run ${id} has no such attempt. ${listing}`,
    );
  }
  answer(flags, shown, () => shown.map(attemptText).join('\n\n'));
}

async function withTexts(blobs: Blobs, placed: PlacedAttempt): Promise<Shown> {
  const { reply: stored, verdict } = placed.attempt;
  const reply = stored && (await readBlobJson<Reply>(blobs, stored.key));
  const log = verdict?.execution && (await readBlobJson<GradingLog>(blobs, verdict.execution.log));
  const texts = {
    reasoning: reply?.reasoning ?? null,
    reply: reply?.text ?? null,
    code: null,
    stdout: null,
    stderr: null,
  };
  return { ...attemptRow(placed), ...texts, ...log };
}

function attemptText(shown: Shown): string {
  const { task, model, sample, outcome, reason, detail, upstreamPassed, costUsd } = shown;
  const sections = (['reasoning', 'reply', 'code', 'stdout', 'stderr'] as const)
    .filter((name) => shown[name])
    .map((name) => `--- ${name} ---\n${shown[name]?.replaceAll('\r\n', '\n').trimEnd()}`);
  const upstream = upstreamPassed === null ? '' : `; by upstream's rule: ${upstreamPassed ? 'passed' : 'failed'}`;
  const verdict = `${outcome}${reason ? ` (${reason})` : ''}${upstream}; cost ${dollars(costUsd)}`;
  return [oneLine(`=== ${task}, ${model}, sample ${sample} ===`), verdict, oneLine(detail), ...sections]
    .filter(Boolean)
    .join('\n');
}
