import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, type Scalar, visit } from 'yaml';
import type { z } from 'zod';
import { InputError, messageOf } from '../core/errors.ts';
import { describeIssue } from './describe-issue.ts';
import { readText } from './read-text.ts';

export interface YamlFile<T> {
  value: T;
  /** An error that names the file, and the line and name of the field at `path`. */
  errorAt(path: PropertyKey[], problem: string): InputError;
}

/** Reads YAML or JSON and checks it against a schema. An empty file reads as `{}`. */
export async function readYaml<T>(file: string, schema: z.ZodType<T>): Promise<YamlFile<T>> {
  const lineCounter = new LineCounter();
  // The library's own search for repeated keys is quadratic.
  const options = { lineCounter, prettyErrors: false, merge: true, uniqueKeys: false };
  const document = parseDocument(await readText(file), options);
  const errorAtOffset = (offset: number, problem: string) =>
    new InputError(`${file}, line ${lineCounter.linePos(offset).line}: ${problem}`);
  const errorAt = (path: PropertyKey[], problem: string) =>
    errorAtOffset(offsetOf(document, path), path.length ? `${path.join('.')}: ${problem}` : problem);

  const [syntaxError] = document.errors;
  if (syntaxError) throw errorAtOffset(syntaxError.pos[0], `${syntaxError.message}. Correct the syntax there.`);
  const twin = repeatedKey(document);
  if (twin) throw errorAtOffset(twin.range?.[0] ?? 0, `${twin.value} is given twice. Remove one.`);
  let data: unknown;
  try {
    data = document.toJS() ?? {};
  } catch (error) {
    throw new InputError(`${file}: ${messageOf(error)}. Put text that starts with * in quotes.`);
  }
  const parsed = schema.safeParse(data, { reportInput: true });
  if (parsed.success) return { value: parsed.data, errorAt };
  const { path, problem } = describeIssue(parsed.error);
  throw errorAt(path, problem);
}

function repeatedKey(document: Document): Scalar | undefined {
  let twin: Scalar | undefined;
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<unknown>();
      twin ??= items
        .map(({ key }) => key)
        .filter(isScalar)
        .find(({ value }) => seen.size === seen.add(value).size);
    },
  });
  return twin;
}

/** Where the field starts or, if it is missing, the nearest thing around it. */
function offsetOf(document: Document, path: PropertyKey[]): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : document.getIn(path, true);
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, path.slice(0, -1));
}
