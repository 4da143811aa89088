import pLimit from 'p-limit';
import { openHome } from '../../backends/local/home.ts';
import { readPromptText } from '../../core/read-blob.ts';
import { runSpecSchema } from '../../core/run-spec.ts';
import { requirePromptStyle, selectTasks } from '../../core/select-tasks.ts';
import { DEFAULT_PROMPT_STYLE, type Prompt } from '../../core/task.ts';
import { textTable } from '../../reports/plain-text.ts';
import { openCatalogue } from '../open-catalogue.ts';
import { answer, type CommonFlags } from '../output.ts';
import { parseFlags } from '../parse-flags.ts';

const READS_AT_ONCE = 8;

interface Flags extends CommonFlags {
  task?: string[];
  after?: string;
  promptStyle?: string;
  prompts?: boolean;
}

export default async function tasks(suite: string, flags: Flags): Promise<void> {
  const filters = parseFlags(runSpecSchema.pick({ tasks: true, after: true }), {
    tasks: flags.task,
    after: flags.after,
  });
  const home = openHome();
  const { snapshot } = await openCatalogue(home).find(suite);
  const chosen = selectTasks([snapshot], filters).flat();
  const style = flags.promptStyle ?? DEFAULT_PROMPT_STYLE;
  requirePromptStyle(snapshot.name, chosen, style);

  const rows = await pLimit(READS_AT_ONCE).map(
    chosen,
    async ({ id, group, weight, mode, date, unavailable, prompts }) => {
      const text = flags.prompts ? await readPromptText(home.blobs, prompts[style] as Prompt) : null;
      return { id, group, weight, mode, date, unavailable, prompt: text ? text.prefix + text.rest : undefined };
    },
  );
  answer(flags, rows, () =>
    flags.prompts
      ? rows.map(({ id, prompt }) => `=== ${id} ===\n${prompt}`).join('\n\n')
      : textTable([
          ['Task', 'Weight', 'Date', ''],
          ...rows.map((row) => [row.id, String(row.weight), row.date ?? '-', row.unavailable ? 'unavailable' : '']),
        ]),
  );
}
