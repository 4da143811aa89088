import { readFileSync } from 'node:fs';

const TICKS_PER_SECOND = 100;

/** CPU seconds of all the descendants that have ended and been waited for. */
function descendantsCpuSeconds(): number {
  const fields = readFileSync('/proc/self/stat', 'utf8').split(') ')[1]?.split(' ') ?? [];
  return (Number(fields[13]) + Number(fields[14])) / TICKS_PER_SECOND;
}

export async function measure<T>(work: () => Promise<T>): Promise<{ result: T; wall: number; cpu: number }> {
  const [start, cpuBefore] = [performance.now(), descendantsCpuSeconds()];
  const result = await work();
  return { result, wall: (performance.now() - start) / 1000, cpu: descendantsCpuSeconds() - cpuBefore };
}

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
