import type { Suite } from '../../src/core/suite.ts';
import { packagePath } from '../../src/package-root.ts';
import { readSuiteFolder } from '../../src/suites/folder/read-suite-folder.ts';

export const starter: Suite = {
  name: 'starter',
  description: 'Machine-learning algorithms written from a specification, on NumPy alone',
  origin: { folder: packagePath('tasks', 'starter') },
  read: readSuiteFolder,
};
