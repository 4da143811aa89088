export type Env = Record<string, string | undefined>;

/** A variable without the white space that pasting adds. Null when it is unset or blank. */
export function readVariable(env: Env, name: string | null): string | null {
  return (name !== null && env[name]?.trim()) || null;
}
