"""Running a batch. An output appears only when it is whole, so a run may be stopped at any time."""

import signal
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

from ..errors import FileError, PrimwrightError
from ..formats import history
from ..formats.batch import Job
from ..formats.files import digest, identity
from ..formats.writing import making_folder, pending, replacing
from .converting import Converter, Result
from .output import Output
from .workers import Worker

EXIT_FAILED, EXIT_INTERRUPTED = 1, 130
Convert = Callable[[Sequence[Path], Path], Result]


class Settings(NamedTuple):
    jobs: int
    skip_unchanged: bool
    overwrite: bool


class Batch:
    """This Blender converts in the main thread, and a thread waits on each worker."""

    def __init__(self, converter: Converter, jobs: list[Job], settings: Settings, output: Output) -> None:
        self.converter, self.jobs, self.settings, self.output = converter, jobs, settings, output
        self.inputs = set(
            map(identity, [*(path for job in jobs for path in job.sources), *converter.pictures])
        )
        self.written: set[object] = set()
        self.waiting = iter(enumerate(jobs))
        self.unreported: dict[int, Result] = {}
        self.lock = threading.Lock()  # over all of the above, and the output folder
        self.cleanup = ExitStack()
        self.workers = [Worker() for _ in jobs[1 : settings.jobs]]
        self.is_converting = self.is_interrupted = False

    def run(self) -> int:
        for name in ("SIGINT", "SIGTERM", "SIGBREAK"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), self._interrupt)
        threads = [threading.Thread(target=self._work, args=[worker]) for worker in self.workers]
        with self.cleanup:
            for worker, thread in zip(self.workers, threads, strict=True):
                self.cleanup.enter_context(closing(worker))
                thread.start()
            self._work(self._convert_here)
            for thread in threads:
                while thread.is_alive():
                    thread.join(0.1)  # on Windows, no signal is heard during a wait without end
        if self.is_interrupted:
            with suppress(OSError):
                for index, result in sorted(self.unreported.items()):
                    self.output.result(self.jobs[index], result, len(self.jobs))
            print("\nprimwright: stopped. The files written so far are whole.", file=sys.stderr, flush=True)
            return EXIT_INTERRUPTED
        self.output.summary()
        return EXIT_FAILED if self.output.counts["failed"] else 0

    def _interrupt(self, *_: object) -> None:
        """Only a conversion is broken off, and never the moving or the tidying of files."""
        self.is_interrupted = True
        for worker in self.workers:
            worker.stop()
        if self.is_converting:
            self.is_converting = False
            raise KeyboardInterrupt

    def _convert_here(self, sources: Sequence[Path], target: Path) -> Result:
        self.is_converting = True
        try:
            return Result() if self.is_interrupted else self.converter(sources, target)
        finally:
            self.is_converting = False

    def _work(self, convert: Convert) -> None:
        """Results are printed in the order of the inputs."""
        with suppress(KeyboardInterrupt):
            while not self.is_interrupted and (entry := next(self.waiting, None)):
                result = self._attempt(entry[1], convert)
                with self.lock:
                    self.unreported[entry[0]] = result
                    self._report()

    def _report(self) -> None:
        try:
            while (index := self.output.counts.total()) in self.unreported:
                self.output.result(self.jobs[index], self.unreported.pop(index), len(self.jobs))
        except OSError:  # nobody is reading any more, as after `| head`
            self.is_interrupted = True
            self.unreported.clear()

    def _attempt(self, job: Job, convert: Convert) -> Result:
        origin = [self.converter.recipe, *(digest(path) or path.name for path in job.sources)]
        if self.settings.skip_unchanged and (earlier := _unchanged(job, origin)):
            with self.lock:
                self.written.update(identity(Path(output)) for output in earlier.outputs)
            return earlier
        try:
            with self.lock:
                self.cleanup.enter_context(making_folder(job.target.parent))
            with ExitStack() as until_noted:
                with replacing(job.target) as scratch:
                    result = convert(job.sources, scratch.absolute())
                    if self.is_interrupted:  # one of Blender's operators may have swallowed it
                        raise KeyboardInterrupt
                    if result.status == "failed":
                        raise FileError(result.errors[0])
                    files = pending(scratch, job.target)
                    contents = {target: digest(file) for target, file in files.items()}
                    until_noted.enter_context(self.lock)
                    ours = [
                        target for target in files if self._may_write(job, result, target, contents[target])
                    ]
                    for target in files.keys() - set(ours):
                        files[target].unlink()
                self.written.update(map(identity, files))
                return _noted(job, origin, result, contents, ours)
        except PrimwrightError as error:
            return Result(errors=[str(error)])

    def _may_write(self, job: Job, result: Result, target: Path, content: str) -> bool:
        """False for a file of the user's that already holds these bytes. It stays theirs."""
        if identity(target) in self.inputs or identity(target) in map(identity, map(Path, result.reads)):
            raise FileError(f"writing would overwrite the input {target}. Choose another output")
        if identity(target) in self.written:
            raise FileError(f"{target} was just written for another input. Rename one of them")
        is_allowed = self.settings.overwrite or (job.is_named and target == job.target)
        if is_allowed or not target.exists() or history.was_written(target, job.target):
            return True
        if digest(target) != content:
            cause = "no earlier run wrote it for this output, or it has been changed since"
            raise FileError(
                f"{target} was left as it is: {cause}. Choose another output, or give --overwrite"
            )
        return False


def _noted(
    job: Job, origin: list[str], result: Result, contents: dict[Path, str], ours: list[Path]
) -> Result:
    """Remember the files, and all that tells whether they are up to date."""
    outputs = sorted(contents, key=lambda target: target != job.target)
    result = replace(
        result, status="failed" if result.errors else result.status, outputs=[*map(str, outputs)]
    )
    history.note_written(ours, job.target)
    if not result.errors:
        reads = {path: digest(Path(path)) for path in result.reads}
        beside = {str(target.relative_to(job.target.parent)): contents[target] for target in outputs}
        history.keep(
            job.target, "run", {"origin": origin, "reads": reads, "outputs": beside, "result": asdict(result)}
        )
    return result


def _unchanged(job: Job, origin: list[str]) -> Result | None:
    run = history.recall(job.target, "run")
    if run.get("origin") != origin:
        return None
    outputs = {str(job.target.parent / name): content for name, content in run["outputs"].items()}
    if any(digest(Path(path)) != content for path, content in (run["reads"] | outputs).items()):
        return None
    return replace(Result(**run["result"]), status="unchanged", outputs=[*outputs])
