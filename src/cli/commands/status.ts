import { summarize } from '../../core/summary.ts';
import { isAttended, openRun } from '../local-state.ts';
import { resultsText } from '../next-steps.ts';
import { answer, type CommonFlags } from '../output.ts';

export default async function status(id: string, flags: CommonFlags): Promise<void> {
  const { home, run, layout } = await openRun(id);
  const summary = await summarize(home, layout, run, isAttended(home, run));
  answer(flags, summary, resultsText);
}
