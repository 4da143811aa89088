import { openHome } from '../../backends/local/home.ts';
import { snapshotId } from '../../core/result.ts';
import { textTable } from '../../reports/plain-text.ts';
import { openCatalogue } from '../open-catalogue.ts';
import { answer, type CommonFlags } from '../output.ts';

export default async function suites(flags: CommonFlags): Promise<void> {
  const catalogue = openCatalogue(openHome());
  const bundled = catalogue.builtIn.filter(({ origin }) => 'folder' in origin);
  const found = [...(await Promise.all(bundled.map(({ name }) => catalogue.find(name)))), ...(await catalogue.added())];
  const names = new Set([...catalogue.builtIn, ...found.map(({ snapshot }) => snapshot)].map(({ name }) => name));

  const rows = [...names].map((name) => {
    const imported = found.find(({ snapshot }) => snapshot.name === name);
    return {
      name,
      description: catalogue.builtIn.find((suite) => suite.name === name)?.description ?? 'Added from a folder',
      imported: Boolean(imported),
      tasks: imported?.snapshot.tasks.length ?? null,
      snapshot: imported ? snapshotId(imported.planned) : null,
    };
  });
  answer(flags, rows, () =>
    textTable([
      ['Suite', 'Tasks', 'Snapshot', 'Description'],
      ...rows.map((row) => [row.name, String(row.tasks ?? '-'), row.snapshot ?? 'not imported', row.description]),
    ]),
  );
}
