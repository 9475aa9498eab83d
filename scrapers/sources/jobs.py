"""A competitor's job board at Greenhouse, Lever or Ashby."""

import html
import re
from collections.abc import AsyncIterator
from datetime import UTC
from typing import Any, ClassVar, Literal

from pydantic import Field, model_validator

from scrapers.dates import parse_date
from scrapers.errors import Failure, Refused
from scrapers.markup import html_to_text
from scrapers.messages import Entry
from scrapers.search import BaseUrl
from scrapers.source import Service, Text
from scrapers.visit import Visit

APIS = {
    "greenhouse": ("https://boards-api.greenhouse.io", "/v1/boards/{}/jobs", {"content": "true"}),
    "lever": ("https://api.lever.co", "/v0/postings/{}", {"mode": "json"}),
    "ashby": ("https://api.ashbyhq.com", "/posting-api/job-board/{}", {}),
}
BOARD_ADDRESS = re.compile(
    r"(?:https?://)?(?:jobs|boards|job-boards)\.(?P<eu>eu\.)?(?P<service>greenhouse|lever|ashby)(?:\.io|\.co|hq\.com)"
    r"/(?:embed/job_board\S*?[?&]for=)?(?P<board>[^/?&#]+).*"
)


class Jobs(Service):
    competitor: Text
    service: Literal["greenhouse", "lever", "ashby"]
    board: str = Field(pattern=r"^\w[\w.% -]*$")
    base_url: BaseUrl

    target: ClassVar = ("service", "board")

    @model_validator(mode="before")
    @classmethod
    def _from_address(cls, values: dict[str, Any]) -> dict[str, Any]:
        if found := BOARD_ADDRESS.fullmatch(str(values.get("board")).strip()):
            values = values | {"service": found["service"], "board": found["board"]}
            if found["eu"] and found["service"] == "lever":
                values.setdefault("base_url", "https://api.eu.lever.co")
        if str(values.get("service")) not in APIS:
            raise ValueError(
                "`board` is an address such as https://jobs.lever.co/norvane, "
                "or the board's name with `service` set to greenhouse, lever or ashby"
            )
        return {"base_url": APIS[values["service"]][0]} | values

    async def crawl(self, visit: Visit) -> AsyncIterator[Entry]:
        jobs = {str(job["id"]): job for job in await self._listed(visit) if job.get("isListed", True)}
        known = set(visit.memory.get("ids", []))
        for entry in await visit.work(read_jobs, self.service, [job for key, job in jobs.items() if key not in known]):
            entry.baseline = "ids" not in visit.memory
            # Its date may be a draft's or an earlier opening's. It is news now.
            if visit.last_success and (entry.published or visit.now) < visit.last_success:
                entry.published = visit.now
            yield entry
        visit.memory["ids"] = sorted(jobs or known)  # an empty list is as likely a glitch

    async def _listed(self, visit: Visit) -> list[dict[str, Any]]:
        _, path, params = APIS[self.service]
        url = self.base_url + path.format(self.board)
        try:
            response = await visit.get(url, params, accept=[404])
        except Refused:
            if self.service != "greenhouse":
                raise
            response = await visit.get(url)
            visit.note("the board is too large to fetch with its descriptions, so only the titles are read")
        if response.status == 404:
            raise Failure(f"{self.host} has no board named {self.board}", 404)
        reply = visit.json(response)
        if not isinstance(jobs := reply.get("jobs") if isinstance(reply, dict) else reply, list):
            raise Failure(f"{self.host} sent no jobs but “{reply.get('error', reply)}”")
        return jobs


def read_jobs(service: str, jobs: list[dict[str, Any]]) -> list[Entry]:
    return [{"greenhouse": _greenhouse, "lever": _lever, "ashby": _ashby}[service](job) for job in jobs]


def _greenhouse(job: dict[str, Any]) -> Entry:
    facts = [(job.get("location") or {}).get("name"), *(team.get("name") for team in job.get("departments") or [])]
    text = html_to_text(html.unescape(job.get("content") or ""))
    entry = _entry(job["absolute_url"], job["title"], facts, text, job.get("first_published"))
    entry.language = job.get("language")
    return entry


def _lever(job: dict[str, Any]) -> Entry:
    facts = [(job.get("categories") or {}).get(name) for name in ("location", "department", "team")]
    lists = (f"{part['text']}\n{html_to_text(part['content'])}" for part in job.get("lists") or [])
    text = "\n".join([job.get("descriptionPlain") or "", *lists])
    return _entry(job["hostedUrl"], job["text"], facts, text, job.get("createdAt"))


def _ashby(job: dict[str, Any]) -> Entry:
    facts = [job.get(name) for name in ("location", "department", "team")]
    return _entry(job["jobUrl"], job["title"], facts, job.get("descriptionPlain") or "", job.get("publishedAt"))


def _entry(url: str, title: str, facts: list[Any], text: str, date: object) -> Entry:
    where = " · ".join(dict.fromkeys(filter(None, facts)))
    return Entry(url, title, f"{where}\n{text}", parse_date(str(date), UTC), kind="job")
