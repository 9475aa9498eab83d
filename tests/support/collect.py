"""Pages to serve to a crawl, and a view of what it stored."""

from sqlalchemy import select

from pipeline.store.tables.collected import items, texts

BODY = [
    "Norvane said on Tuesday that it has agreed to buy a maker of grippers in Linz, its third purchase this year.",
    "The company will keep all ninety employees, and expects the deal to close in May once regulators have agreed.",
    "Analysts said that the price was high, but that the grippers fill the last gap in its range of warehouse robots.",
]


def stored(home):
    """Every item with its text, oldest first."""
    with home.db.read() as connection:
        return [
            row._asdict() for row in connection.execute(select(items, texts.c.text).join(texts).order_by(items.c.id))
        ]


def entry(number, **fields):
    return {"title": f"Norvane buys supplier {number}", "link": f"https://news.example/{number}"} | fields


def html(body, head=""):
    page = f"<!doctype html><html><head>{head}</head><body>{body}</body></html>"
    return 200, {"Content-Type": "text/html; charset=utf-8"}, page


def article(title="Norvane buys a maker of grippers", lines=BODY, head=""):
    text = "".join(f"<p>{line}</p>" for line in lines)
    menu = '<nav><a href="/">Home</a> <a href="/about">About us</a></nav>'
    return html(
        f"{menu}<article><h1>{title}</h1>{text}</article><footer>Imprint</footer>", f"<title>{title}</title>{head}"
    )
