"""Reads {"tests": SOURCE, "answers": [SOURCE]} from stdin, and prints how each answer fared as JSON."""

import json
import sys
import types
import unittest


def load(name, source):
    sys.modules[name] = module = types.ModuleType(name)
    exec(source, module.__dict__)
    return module


def attempt(tests, answer):
    load("solution", answer)
    result = unittest.TestResult()
    unittest.defaultTestLoader.loadTestsFromModule(load("test_solution", tests)).run(result)
    return {
        "passes": result.testsRun - len(result.failures) - len(result.errors) - len(result.skipped),
        "failures": [trace for _, trace in result.failures],
        "errors": [trace for _, trace in result.errors],
    }


job = json.load(sys.stdin)
json.dump([attempt(job["tests"], answer) for answer in job["answers"]], sys.stdout)
