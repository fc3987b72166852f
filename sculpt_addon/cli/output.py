"""What a batch prints: lines for people, or with --json a line for programs."""

import json
import sys
from collections import Counter
from dataclasses import asdict

from ..formats.batch import Job, PassedOver
from .converting import Result

_MOST_NAMED = 10


class Output:
    def __init__(self, as_json: bool) -> None:
        self.as_json = as_json
        self.out, self.errors = sys.stdout, sys.stderr  # a conversion in another thread may redirect those
        self.counts: Counter[str] = Counter()

    def passed_over(self, passed: PassedOver) -> None:
        for reason, paths in passed.items():
            more = f" and {len(paths) - _MOST_NAMED:,} more" * (len(paths) > _MOST_NAMED)
            self._say(f"Passed over ({reason}): {', '.join(map(str, paths[:_MOST_NAMED]))}{more}")

    def result(self, job: Job, result: Result, total: int) -> None:
        self.counts[result.status] += 1
        label = f"{job.source}" + f" and {len(job.others):,} more" * bool(job.others)
        for error in result.errors:
            print(f"primwright: {label}: {error.removeprefix(f'{job.source.name}: ')}", file=self.errors)
        if self.as_json:
            print(json.dumps({"input": str(job.source)} | asdict(result)), file=self.out, flush=True)
        elif result.outputs:
            others = f" and {len(result.outputs) - 1} more" * (len(result.outputs) > 1)
            lines = [
                f"{label} -> {result.outputs[0]}{others}" + " (unchanged)" * (result.status == "unchanged")
            ]
            lines += [*result.notes, *(f"Warning: {warning}" for warning in result.warnings)]
            for line in lines:
                print(f"[{self.counts.total()}/{total}] {line}", file=self.out, flush=True)

    def summary(self) -> None:
        unchanged = f", {self.counts['unchanged']} unchanged" * bool(self.counts["unchanged"])
        self._say(f"{self.counts['converted']} converted, {self.counts['failed']} failed{unchanged}")

    def _say(self, line: str) -> None:
        print(line, file=self.errors if self.as_json else self.out, flush=True)
