import type { Summary } from '../core/summary.ts';
import { summaryText } from '../reports/summary-text.ts';

export function resultsText(summary: Summary): string {
  return [summaryText(summary, process.stdout.columns || undefined), ...nextSteps(summary)].join('\n\n');
}

/** What the user will want to type after seeing these results. */
export function nextSteps({ run, status, results, generateOnly, regradeOf }: Summary): string[] {
  if (status === 'checking' || status === 'running') return [];
  if (status === 'incomplete' && regradeOf && results.some(({ unanswered }) => unanswered)) {
    return [`Some replies are missing. Get them with "proctor resume ${regradeOf}", then: proctor resume ${run}`];
  }
  if (status !== 'completed') {
    const overBudget = results.some(({ ungradedReasons }) => ungradedReasons.budget);
    return [`Continue with: proctor resume ${run}${overBudget ? ' --budget USD' : ''}`];
  }
  if (generateOnly) {
    const model = new Set(results.map((result) => result.model)).size > 1 ? ' --model NAME' : '';
    return [
      `Grade them here:       proctor regrade ${run}\n` +
        `Or take them along:    proctor export ${run} --format replay${model} --out replies.jsonl\n` +
        'and grade them there:  proctor run SUITE --model replay/replies.jsonl',
    ];
  }
  return results.every(({ kind }) => kind === 'control')
    ? [
        'These are controls, not language models: they send the reference answer, or nothing, to show that grading works.',
      ]
    : [];
}
