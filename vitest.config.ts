import { defineConfig } from 'vitest/config';

const project = (name: string, include: string, minutes: number, exclude: string[] = []) => ({
  test: { name, include: [include], exclude, testTimeout: minutes * 60_000, hookTimeout: 20 * 60_000 },
});

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      project('quick', 'test/**/*.test.ts', 2, ['test/heavy/**', 'test/conformance/**']),
      project('heavy', 'test/heavy/**/*.test.ts', 10),
      project('conformance', 'test/conformance/**/*.test.ts', 60),
    ],
  },
});
