import { openHome } from '../../backends/local/home.ts';
import { snapshotId } from '../../core/result.ts';
import { counted } from '../../reports/plain-text.ts';
import { openCatalogue } from '../open-catalogue.ts';
import { answer, type CommonFlags } from '../output.ts';

export default async function add(suite: string, flags: CommonFlags & { from?: string }): Promise<void> {
  const { planned, snapshot } = await openCatalogue(openHome()).add(suite, flags.from);
  const added = { name: snapshot.name, tasks: snapshot.tasks.length, snapshot: snapshotId(planned) };
  answer(flags, added, () => `Added ${added.name}: ${counted(added.tasks, 'task')}, snapshot ${added.snapshot}.`);
}
