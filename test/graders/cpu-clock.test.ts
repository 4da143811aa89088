import { expect, test } from 'vitest';
import { miniTask, useGrader } from './harness.ts';

const { grade } = useGrader('numpy');

const CHECK = `
  import time, unittest
  import model
  class Timed(unittest.TestCase):
      def test_is_quick(self):
          start = time.time()
          model.step()
          self.assertLess(time.time() - start, 0.3)
`;

test.for([
  [true, 'time.sleep(0.4)', null],
  [true, 'while time.process_time() < 0.8: pass', 'wrong'],
  [false, 'time.sleep(0.4)', 'wrong'],
])('with cpuClock %s, a timed test that meets "%s" fails as %s', async ([cpuClock, body, reason]) => {
  const task = miniTask({ 'check.py': CHECK }, 'def step(): pass');
  task.grader.cpuClock = cpuClock;
  const { judgement } = await grade(task, `import time\ndef step():\n    ${body}`);
  expect(judgement.reason).toBe(reason);
});
