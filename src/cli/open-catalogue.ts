import { suites } from '../../tasks/index.ts';
import type { Home } from '../backends/local/home.ts';
import { Catalogue } from '../suites/catalogue.ts';
import { say } from './output.ts';

export function openCatalogue(home: Home): Catalogue {
  return new Catalogue(home.blobs, suites, say);
}
