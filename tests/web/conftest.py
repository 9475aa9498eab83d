import pytest

from pipeline.collect import collect
from pipeline.prepare import prepare
from pipeline.rank.score import score
from tests.support.servers import rss

NEWS = {
    "deal": ("Norvane buys another company, the gripper maker Halden", "en"),
    "picnic": ("Quillon staff enjoy their summer picnic by the lake", "en"),
    "both": ("Norvane and Quillon settle a patent dispute in court", "en"),
    "werk": ("Quillon eröffnet ein neues Werk für Roboter in der Nähe von Leipzig", "de"),
    "price": ("Norvane、倉庫ロボットの価格を引き下げると発表しました", "ja"),
    "weather": ("Heavy rain is expected across the northern coast tomorrow", "en"),
}


@pytest.fixture
def news():
    return {key: title for key, (title, _) in NEWS.items()}


@pytest.fixture
def stock(site):
    """Collects and ranks the news above in a home."""

    def stock(home, **settings):
        feed = rss(*({"title": title, "link": f"https://news.example/{key}"} for key, (title, _) in NEWS.items()))
        recipients = [{"email": "ana@example.com"}, {"email": "bo@example.com"}]
        defaults = {"languages": ["en", "de", "ja"], "sources": [site.feed("wire", feed)], "recipients": recipients}
        home.configure(**defaults | settings)
        for stage in (collect, prepare, score):
            stage(home)
        return home

    return stock
