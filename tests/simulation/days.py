"""Vedette's life, a day at a time: the daily run, the analyst's votes, the nightly training, and what goes wrong."""

import random
import signal
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import httpx

from pipeline import clock
from pipeline.status import status
from pipeline.store import exchange
from tests.simulation import analyst
from tests.simulation.commands import Command, kill
from tests.simulation.fiction import COMPETITORS, OUTLETS
from tests.simulation.machine import fill_disk, free_disk, restart
from tests.support.digests import ANA, BEN, MONDAY
from tests.support.servers import free_port, wait_until

TASTES = "deals", "recalls"  # before and after the change of mind
SOURCE_FAULTS = {  # and what `status` must say
    "dead": "refused the connection",
    "busy": "429",
    "cut": "broke off",
    "cut unseen": "cut off",
    "stalled": "more than 30 s",
    "slow": None,
}
CALM_DAYS = 1  # at the end, to catch up


class Simulation:
    def __init__(self, home, web, mailbox, postgres, log, days, seed):
        self.home, self.web, self.mailbox, self.postgres, self.log = home, web, mailbox, postgres, log
        self.days, self.chance = days, random.Random(seed)
        self.change_of_mind = days // 2 if days >= 20 else 3  # it takes about five days of votes to follow
        self.port, self.client = free_port(), httpx.Client(trust_env=False, timeout=300)
        self.statements = {}  # by command, in its last whole run
        self.injected = Counter()
        self.votes = {}  # url: the vote that the server acknowledged
        self.mails = defaultdict(list)  # (day, recipient): each mail's stories
        self.in_doubt = set()  # (day, recipient), as `status` told
        self.rankings = []  # each day's new items, as (score, topic)
        home.configure(
            competitors=[{"name": name} for name in COMPETITORS],
            sources=[outlet.source for outlet in web.outlets.values()],
            email=mailbox.settings | {"timeout_seconds": 15},
            recipients=[{"email": ANA}, {"email": BEN}],
            web={"base_url": f"http://127.0.0.1:{self.port}"},
        )

    def taste(self, day):
        return TASTES[day >= self.change_of_mind]

    def run(self):
        weather, accidents = self._weather(), self._accidents()
        for day in range(self.days):
            with clock.set_to(MONDAY + timedelta(days=day)):
                self.web.publish_a_day()
                self._break_hosts(day, weather[day])
                self._morning(day, accidents[day].get("run"))
                self._votes(day, accidents[day].get("serve"))
            with clock.set_to(MONDAY + timedelta(days=day, hours=19)):
                for command in ("train", "score"):
                    self._until_done(command, accidents[day].get(command))

    def _weather(self):
        """Each day's faults by host. None lasts so long that a source would drop an entry unread."""
        faults = [fault for fault in SOURCE_FAULTS if fault != "stalled"] * (1 + self.days // 10)
        hosts = [*OUTLETS, "pricing"]
        wanted = [(host, "cut unseen") for host in hosts[2:]] + [(self.chance.choice(hosts), one) for one in faults]
        wanted += [(OUTLETS[0], "stalled")] * (self.days // 30)  # each takes a minute
        weather = defaultdict(dict)
        for host, fault in wanted:
            length = self.chance.randint(1, 3) if fault == "dead" and self.days > 20 else 1
            for start in self.chance.sample(starts := range(1, self.days - CALM_DAYS - length + 1), len(starts)):
                if not any(host in weather[day] for day in range(start - 1, start + length + 1)):
                    for day in range(start, start + length):
                        weather[day][host] = fault
                    break
        return weather

    def _accidents(self):
        """Each day's accidents by command."""
        stormy, accidents = range(1, self.days - CALM_DAYS), defaultdict(dict)
        hardware = ["full disk", *(["restart"] if self.postgres else [])]
        for command, kinds in {
            "run": ["kill", "kill", "kill", "hang", *hardware],
            "serve": ["kill", *hardware],
            "train": ["kill", *hardware],
            "score": ["kill"],
        }.items():
            kinds *= max(1, self.days // 9)
            for day, kind in zip(self.chance.sample(stormy, len(kinds)), kinds, strict=True):
                accidents[day][command] = kind
        return accidents

    def _break_hosts(self, day, faults):
        for name, outlet in self.web.outlets.items():
            outlet.set_fault(faults.get(name))
        self.injected.update(faults.values())
        if day % 4 == 2 and "pricing" not in faults:
            self.web.prices.append(self.web.prices[-1] + 10)

    def _strike(self, command, accident):
        strikes = {
            "kill": kill,
            "full disk": lambda process: fill_disk(process, self.postgres),
            "restart": lambda _: restart(self.postgres),
        }
        self.injected[accident] += command.strike(strikes[accident])

    def _repair(self, command, accident):
        if accident == "full disk":
            free_disk(command.process, self.postgres)

    def _one_of(self, first, last):
        """Unlike randint, draws as much chance whatever the range, so that the later days stay the same."""
        return first + int(self.chance.random() * (last - first + 1))

    def _until_done(self, name, accident):
        """Runs the command into the accident, and then again, as Airflow would."""
        if accident:
            held_at = self._one_of(4, self.statements[name])  # the first few record that it has started
            command = Command(self.home, self.log, name, held_at=held_at)
            self._strike(command, accident)
            code = command.wait()
            self._repair(command, accident)
            if code not in (0, 3):
                assert code == (-signal.SIGKILL if accident == "kill" else 1)
                self._assert_failure_shows(name, accident)
        command = Command(self.home, self.log, name)
        code = command.wait()
        assert code in (0, 3), self.log.read_text()[-2000:]
        if not accident:
            self.statements[name] = command.statements.value
        return code

    def _assert_failure_shows(self, name, accident):
        self.injected["failed runs"] += 1
        # PostgreSQL takes a moment to see that a killed process's connection is gone.
        wait_until(lambda: all(run["outcome"] != "running" for run in status(self.home).runs))
        runs = status(self.home).runs
        assert any(run["outcome"] in ("interrupted", "failed") for run in runs), (name, accident, runs)

    def _morning(self, day, accident):
        self.mailbox.unanswered = [self.chance.choice([ANA, BEN])] if accident == "hang" else []
        self.injected["hang"] += accident == "hang"
        code = self._until_done("run", None if accident == "hang" else accident)
        while self.mailbox.messages:
            message = self.mailbox.messages.pop(0)
            self.mails[day, message["To"]].append(analyst.stories_in(message))

        found = status(self.home)
        for source in found.sources:
            cause = SOURCE_FAULTS.get(self.web.outlets[source.name].fault)
            assert source.state == ("failing" if cause else "ok") and (cause or "") in (source.error or ""), source
        doubt = f"The digest of {self.home.today()} for %s may or may not have arrived"
        doubted = {reader for reader in (ANA, BEN) if doubt % reader in " ".join(found.warnings)}
        assert doubted >= set(self.mailbox.unanswered) and (accident or not doubted), found.warnings
        self.in_doubt |= {(day, reader) for reader in doubted}
        assert code == (3 if doubted or any(source.error for source in found.sources) else 0)

        with self.home.db.read() as connection:
            items = exchange.items_after(connection, 0, len(self.web.reports) + self.days)
        reports = ((item.score, self.web.reports.get(item.url.partition("?")[0])) for item in items)
        today = self.home.today()
        self.rankings.append([(score, r.event.topic) for score, r in reports if r and r.published.date() == today])

    def _serve(self, held_at=None):
        server = Command(self.home, self.log, "serve", held_at=held_at)
        wait_until(lambda: analyst.is_up(self.client, self.home.settings.web.base_url) or server.pipe.poll(), 300)
        return server

    def _cast(self, day, stories):
        """Returns those whose vote was not acknowledged. The others are never sent again."""
        for story in stories:
            relevant = self.web.reports[story.url].event.topic == self.taste(day)
            if analyst.vote(self.client, story, relevant):
                self.votes[story.url] = relevant
        return [story for story in stories if story.url not in self.votes]

    def _votes(self, day, accident):
        stories = [story for mail in self.mails[day, ANA] for story in mail if story.url in self.web.reports]
        if not stories:
            return
        server = self._serve(self._one_of(1, 10 * len(stories)) if accident else None)
        try:
            with ThreadPoolExecutor(1) as threads:
                voting = threads.submit(self._cast, day, stories)
                wait_until(lambda: voting.done() or server.pipe.poll(), 300)
                if server.pipe.poll():
                    self._strike(server, accident)
                stories = voting.result()
            assert accident or not stories
            self.injected["votes cast again"] += len(stories)
            self._repair(server, accident)
            if accident == "kill":
                kill(server.process)
                server = self._serve()
            assert not self._cast(day, stories)
        finally:
            kill(server.process)
