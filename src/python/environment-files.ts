import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { packagePath } from '../package-root.ts';

const folder = packagePath('containers', 'environments');

/** The environments that a task may name: those that say what their fork server preloads. */
export function environmentNames(): string[] {
  return readdirSync(folder).filter((name) => existsSync(`${folder}/${name}/preload.txt`));
}

export function lockFileOf(environment: string): string {
  return `${folder}/${environment}/requirements.txt`;
}

export function preloadOf(environment: string): string[] {
  const lines = readFileSync(`${folder}/${environment}/preload.txt`, 'utf8').split('\n');
  return lines.map((line) => line.trim()).filter((line) => line && !line.startsWith('#'));
}
