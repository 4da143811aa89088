import { test as base } from 'vitest';
import { startProvider } from './provider.ts';
import { Workspace } from './workspace.ts';

/** A test with a `workspace`, and `serve(script)` for providers that end with it. */
export const test = base
  .extend('workspace', ({ task: _ }, { onCleanup }) => {
    const workspace = new Workspace();
    onCleanup(() => workspace.remove());
    return workspace;
  })
  .extend('serve', ({ task: _ }, { onCleanup }) => {
    const providers = [];
    onCleanup(() => {
      for (const provider of providers) provider.close();
    });
    return async (script) => providers[providers.push(await startProvider(script)) - 1];
  });

export const SOON = { timeout: 60_000, interval: 20 };
