// `npm start`: the starter suite, with the two controls unless a model is named.
import './set-up.js';

const flags = process.argv.slice(2);
const namesModel = flags.some((flag) => /^--(model|spec)(=|$)/.test(flag));
const controls = namesModel ? [] : ['--model', 'control/reference', '--model', 'control/empty'];
process.argv.splice(2, 0, 'run', 'starter', ...controls);
// npm starts scripts in the package's folder, but the user's paths are relative to where they stand.
process.chdir(process.env.INIT_CWD ?? '.');
await import('../dist/cli.js');

if (!namesModel && !process.exitCode && !flags.includes('--json')) {
  console.log('\nTo score a real model, set its key (here OPENAI_API_KEY) and run:');
  console.log('  npm start -- --model openai/gpt-4.1-mini --budget 1');
}
