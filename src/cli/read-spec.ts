import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { suites as builtIn } from '../../tasks/index.ts';
import { InputError } from '../core/errors.ts';
import { type EntryOptions, entryOptionsSchema, type RunSpec, runSpecSchema } from '../core/run-spec.ts';
import { readYaml } from '../input/read-yaml.ts';
import { type ResolvedModel, replayFrom, resolveModels } from '../models/resolve-model.ts';
import { type ModelFlags, readModelSources } from './model-flags.ts';
import { parseFlags, withoutUndefined } from './parse-flags.ts';

export interface SpecFlags extends ModelFlags, EntryOptions {
  spec?: string;
  task?: string[];
  after?: string;
  samples?: number;
  seed?: number;
  budget?: number;
  generateOnly?: boolean;
}

/** The run that a spec file and the flags describe together. Flags win. */
export async function readSpec(
  suites: string[],
  flags: SpecFlags,
): Promise<{ spec: RunSpec; models: ResolvedModel[] }> {
  const sources = await readModelSources(flags);
  const file =
    flags.spec === undefined ? null : await readYaml(flags.spec, runSpecSchema.partial({ suites: true, models: true }));
  const folder = dirname(flags.spec ?? '.');
  const { after, samples, seed, budget, generateOnly } = flags;
  const fields = {
    ...file?.value,
    ...withoutUndefined({ tasks: flags.task, after, samples, seed, budget, generateOnly }),
    suites: suites.length ? suites : file?.value.suites?.map((suite) => suiteFrom(folder, suite)),
    models: flags.model ?? file?.value.models?.map((entry) => entryFrom(folder, entry)),
  };
  if (!fields.suites) throw missing(file ? `${flags.spec} has no "suites"` : 'No suite is named');
  if (!fields.models) throw missing(file ? `${flags.spec} has no "models"` : 'No --model is given');
  const spec = parseFlags(runSpecSchema, fields);

  const { temperature, maxTokens, reasoningEffort, system, promptStyle } = flags;
  const overrides = parseFlags(entryOptionsSchema, { temperature, maxTokens, reasoningEffort, system, promptStyle });
  const resolved = await resolveModels(spec.models, sources, (error, position) =>
    file && !flags.model ? file.errorAt(['models', position], error.message) : error,
  );
  const models = resolved.map((model) => ({ ...model, options: { ...model.options, ...overrides } }));
  if (flags.baseUrl && !models.some(({ model }) => model.startsWith('compatible/'))) {
    throw new InputError(
      '--base-url is for a model written compatible/ID. For a vendor, set baseUrl under endpoints in proctor.yaml.',
    );
  }
  return { spec, models };
}

function missing(what: string): InputError {
  return new InputError(`${what}. For example: proctor run starter --model control/reference`);
}

function suiteFrom(folder: string, suite: string): string {
  const isFolder =
    !builtIn.some(({ name }) => name === suite) && (suite.startsWith('.') || existsSync(join(folder, suite)));
  return isFolder ? resolve(folder, suite) : suite;
}

function entryFrom(folder: string, entry: RunSpec['models'][number]): RunSpec['models'][number] {
  if (typeof entry === 'string') return { name: entry, model: replayFrom(folder, entry) };
  return { name: entry.model, ...entry, model: replayFrom(folder, entry.model) };
}
