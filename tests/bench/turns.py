"""What the agent costs streams that have nothing to gain.

Two kinds of noise are larger than that. The machine's speed drifts, so contenders take turns of a
few milliseconds. And each JVM's compiler settles in its own way, by several times for one kind of
stream, so there are many trials, and a control that differs from the baseline in nothing.
"""

import os
import random
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from estimate import Estimate, estimate
from session import BenchError, Session

# The target is stated on a program of these.
MIXED = ("tiny", "nested", "throwing")
TOTAL = "those three"
OTHERS = ("sequential", "small", "list")
# The streams keep every core busy, so the JIT takes long to finish.
WARM_UP_BATCHES = 780
TIMED_BATCHES = 180

# For each kind and for the total, times over the baseline's: the agent's, and the control's.
Trial = dict[str, tuple[float, float]]


@dataclass
class Contender:
    """One copy of the streams, in a JVM that runs Turns.java."""

    jvm: subprocess.Popen[str]
    copy: str = "usual"
    nanoseconds: Counter[str] = field(default_factory=Counter)

    def run(self, kind: str) -> str:
        """Adds up a batch's time, and returns its checksum."""
        assert self.jvm.stdin and self.jvm.stdout
        print(self.copy, kind, file=self.jvm.stdin, flush=True)
        answer = self.jvm.stdout.readline().split()
        if not answer:
            raise BenchError(f"the JVM ended in a batch of {kind} streams")
        self.nanoseconds[kind] += int(answer[0])
        self.nanoseconds[TOTAL] += int(answer[0]) if kind in MIXED else 0
        return answer[1]


@contextmanager
def started(session: Session, *options: str) -> Iterator[subprocess.Popen[str]]:
    command = session.java(*options, "Turns")
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as jvm:
        yield jvm


def confine_to_one_core(jvm: subprocess.Popen[str]) -> None:
    for thread in Path(f"/proc/{jvm.pid}/task").iterdir():
        with suppress(ProcessLookupError):  # compiler threads come and go
            os.sched_setaffinity(int(thread.name), [min(os.sched_getaffinity(0))])


def race(contenders: list[Contender], kinds: tuple[str, ...], batches: int) -> Trial:
    """Takes the baseline, the agent's contender and the control. A median would hide what the
    agent does only now and then, so the times are sums."""
    for contender in contenders:
        contender.nanoseconds.clear()
    for kind in kinds * max(1, batches // len(kinds)):
        if len({each.run(kind) for each in random.sample(contenders, len(contenders))}) > 1:
            raise BenchError(f"{kind} streams gave another result with the agent than without")
    baseline, hooked, control = (contender.nanoseconds for contender in contenders)
    return {name: (hooked[name] / time, control[name] / time) for name, time in baseline.items()}


def batches_of(session: Session) -> tuple[int, int]:
    return (1, 1) if session.quick else (WARM_UP_BATCHES, TIMED_BATCHES)


def across_jvms(session: Session, agent: str) -> tuple[Trial, Trial]:
    """Finds all that the agent costs: on every core, and then on one, where it does not matter
    which core the pool's threads wake on. The other kinds are left out, since the more that share
    the JDK's loops, the more their inlining is left to chance."""
    warm_up, timed = batches_of(session)
    with started(session) as plain, started(session, agent) as hooked, started(session) as control:
        contenders = [Contender(jvm) for jvm in (plain, hooked, control)]
        race(contenders, MIXED, warm_up)
        on_every_core = race(contenders, MIXED, timed)
        for contender in contenders:
            confine_to_one_core(contender.jvm)
        return on_every_core, race(contenders, MIXED, timed)


def within_one_jvm(session: Session, agent: str) -> Trial:
    """Has less noise, but finds only what the hooks cost, since the copies share all else."""
    warm_up, timed = batches_of(session)
    with started(session, agent) as jvm:
        copies = [Contender(jvm, copy) for copy in ("unhooked", "usual", "control")]
        race(copies, MIXED + OTHERS, warm_up)
        return race(copies, MIXED + OTHERS, timed)


def estimates(trials: Sequence[Trial], name: str) -> list[Estimate]:
    """Returns the agent's and the control's."""
    return [estimate(ratios) for ratios in zip(*(trial[name] for trial in trials), strict=True)]
