import threading
from concurrent.futures import ThreadPoolExecutor

import httpx

from pipeline.store import labels
from tests.support.servers import rss, wait_until
from tests.support.web import PATIENCE, running, serving, sign_in

PEOPLE = [f"analyst{number}@example.com" for number in range(20)]
VERDICTS = "relevant", "not_relevant", "already_knew"
FEEDS, ENTRIES = 10, 100


def test_twenty_people_voting_during_a_collection_lose_no_vote(home, stock, site):
    stock(home, recipients=[{"email": person} for person in PEOPLE])
    stories = sorted({item["story"] for item in home.exported()})
    voting = threading.Event()

    def feed(number):
        """Held back until the voting starts, so that the two write at once."""
        links = (f"https://news.example/{number}/{entry}" for entry in range(ENTRIES))
        body = rss(*({"title": f"Norvane at {link}", "link": link} for link in links))
        return site.feed(f"feed{number}", lambda _: voting.wait(PATIENCE) and body)

    home.configure(sources=[feed(number) for number in range(FEEDS)])

    def vote_until_collected(person, client):
        last, rounds = {}, 0
        while rounds == 0 or collecting.poll() is None:
            story, verdict = stories[rounds % len(stories)], VERDICTS[rounds // len(stories) % 3]
            reply = client.post(f"/stories/{story}/vote", data={"choice": verdict}, headers={"HX-Request": "true"})
            assert reply.status_code == 200, reply.text
            last[story], rounds = verdict, rounds + 1
            voting.set()
        client.close()
        return {(person, story, verdict) for story, verdict in last.items()}

    with serving(home) as address, ThreadPoolExecutor(len(PEOPLE)) as pool:
        clients = [
            sign_in(httpx.Client(base_url=address, timeout=PATIENCE, trust_env=False), home, each) for each in PEOPLE
        ]
        with running(home, "collect") as collecting:
            wait_until(lambda: "/feed0" in site.paths() or collecting.poll() is not None, PATIENCE)
            cast = set().union(*pool.map(vote_until_collected, PEOPLE, clients))

    assert collecting.returncode == 0
    with home.db.read() as connection:
        assert {(vote.author, vote.item_id, vote.verdict) for vote in labels.votes(connection)} == cast
    assert len(home.exported()) == len(stories) + FEEDS * ENTRIES
