import random
import string

from pipeline.prepare import prepare
from pipeline.rank.score import score
from tests.support.web import signed_in, with_token

ANA = "ana@example.com"


def test_stories_search_and_labels(home, stock, news):
    api = with_token(stock(home), ANA)
    first = api.get("/api/stories").json()["stories"][0]
    assert (first["title"], first["competitors"]) == (news["deal"], ["Norvane"])
    assert api.get("/api/search", params={"q": "gripper"}).json()["stories"] == [first]
    address = f"/api/stories/{first['id']}"
    assert api.get(f"{address}/similar").status_code == 200

    for _ in range(2):
        (vote,) = api.put(f"{address}/vote", json={"verdict": "relevant"}).json()["votes"]
    assert (vote["author"], vote["verdict"]) == (ANA, "relevant")
    assert api.put(f"{address}/vote", json={"verdict": "wrong_company"}).json()["competitors"] == []
    assert api.delete(f"{address}/vote").json() == first
    assert api.post("/api/labels", json={"url": first["url"], "relevant": False}).json() == {"items": 1}
    page = api.get("/api/labels", params={"limit": 3}).json()
    rest = api.get("/api/labels", params={"after": page["next"]}).json()
    verdicts = [label["verdict"] for label in page["labels"] + rest["labels"]]
    assert (verdicts, rest["next"]) == (["relevant", "wrong_company", None, "not_relevant"], None)


def test_refusals_are_documented_json(make_home, stock):
    home = stock(make_home())
    api, reading = with_token(home), with_token(home, read_only=True)
    paths = api.get("/api/openapi.json").json()["paths"]
    vote = "/api/stories/{id}/vote"
    for status, path, reply in [
        (401, "/api/stories", signed_in(home).get("/api/stories")),
        (403, vote, reading.put("/api/stories/1/vote", json={"verdict": "relevant"})),
        (404, vote, api.delete("/api/stories/999/vote")),
        (404, "/api/labels", api.post("/api/labels", json={"url": "https://news.example/none", "relevant": True})),
        (409, vote, api.put("/api/stories/1/vote", json={"verdict": "wrong_company", "competitor": "Nobody"})),
        (409, "/api/search", api.get("/api/search?q=deal&by=meaning")),
        (413, vote, api.put("/api/stories/1/vote", json={"verdict": "x" * 2**20})),
        (422, "/api/stories", api.get("/api/stories?until=0")),
        (422, "/api/stories", api.get("/api/stories?after=nonsense")),
    ]:
        assert reply.status_code == status
        (kind,) = paths[path][reply.request.method.lower()]["responses"][str(status)]["content"]
        assert reply.headers["Content-Type"].startswith(kind)
    assert api.patch("/api/stories/1/vote").headers["Allow"] == "DELETE, PUT"


def test_paging_gives_each_story_once_while_votes_shorten_the_list(home):
    chance = random.Random(0)

    def title():
        return " ".join("".join(chance.choices(string.ascii_lowercase, k=7)) for _ in range(8))

    titles = [title() + chance.choice(["", " buys", " buys company"]) for _ in range(23)]
    home.add(*({"title": each, "language": "en"} for each in titles + titles[:9] + titles[:1] * 60))
    prepare(home), score(home)
    api, seen, after = with_token(home), [], {}
    while True:
        page = api.get("/api/stories", params={"limit": 4, "vote": "unvoted"} | after).json()
        seen += page["stories"]
        api.put(f"/api/stories/{seen[-1]['id']}/vote", json={"verdict": "already_knew"})
        if not page["next"]:
            break
        after = {"after": page["next"]}
    assert sorted(story["title"] for story in seen) == sorted(titles)
    assert seen == sorted(seen, key=lambda story: -story["score"])
