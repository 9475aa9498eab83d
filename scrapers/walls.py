"""Pages that stand in front of the real one: consent, challenge, sign-in and error pages."""

import re
from urllib.parse import urlsplit

LONGEST_WALL = 2500  # characters; a longer text has something to say
OPENING = 600
LONGEST_NOTICE = 900
NOTICE_OPENING = 250  # further on, it is a line under a short article

ADDRESS = re.compile(
    r"^(consent|guce|login|signin|accounts|myprivacy|captcha)\.|"
    r"/(consent|cookie-?(consent|wall)|privacy-?(gate|wall)|collectconsent|captcha|challenge|sorry|log-?in|sign-?in)"
    r"(/|\.\w+$|$)",
    re.I,
)
TITLE = re.compile(
    r"(just a moment|one moment|attention required|access (to this page has been )?denied|before you continue"
    r"|are you (a )?(robot|human)|checking your browser|security check(point)?|pardon our interruption|captcha"
    r"|human verification|verify you are (a )?human|request (rejected|blocked)|(403 )?forbidden|you have been blocked"
    r"|(error )?(404\W*)?(page )?not found|404|we value your privacy|your privacy choices|cookie (consent|settings)"
    r"|bevor sie (fortfahren|zu \w+ weitergehen)|zugriff verweigert|seite nicht gefunden|avant de continuer"
    r"|accès refusé|page introuvable|antes de continuar|acceso denegado|prima di continuare|доступ запрещ[её]н"
    r"|続行する前に|访问被拒绝|安全验证)( to \w+)?\s*($|[.…!?|–—-])",
    re.I,
)
# What a wall says to its visitor, as opposed to what an article says about walls.
APPEAL = re.compile(
    r"(enable|turn on|activate) (javascript|js\b|cookies)|javascript is (disabled|required)|checking your browser"
    r"|(verify|verifying|confirm|prove) (that )?you(['’]re| are) (a human|human|not a (ro)?bot)"
    r"|unusual traffic from your|you have been blocked|don['’]t have permission to access"
    r"|(disable|turn off) (your|any) ad ?blocker|ray id:"
    r"|not available in your (country|region)|unavailable in most european|incapsula incident"
    r"|\b(we|our partners|this (web)?site) (also )?uses? cookies|\b(accept|reject) all\b(?! (of|the)\b)"
    r"|we and our (\d+ )?partners|wir und unsere (\d+ )?partner|nous et nos (\d+ )?partenaires"
    r"|(wir (verwenden|nutzen)|(verwenden|nutzen) wir) cookies|alle (akzeptieren|ablehnen)|aktivieren sie javascript"
    r"|nous utilisons des cookies|tout (accepter|refuser)|activer javascript"
    r"|(utilizamos|usamos) cookies|(aceptar|rechazar) tod[oa]|(aceitar|rejeitar) t[ou]do"
    r"|(utilizziamo|usiamo) (i )?cookie|(accetta|rifiuta) tutt[oi]|(we|wij) gebruiken cookies|alles accepteren"
    r"|używamy plików cookie|vi använder (cookies|kakor)|käytämme evästeitä|çerez(ler|leri)? kullanıyoruz"
    r"|мы используем (файлы )?cookie|вы не робот|включите javascript|نستخدم ملفات تعريف الارتباط"
    r"|(cookie|クッキー) ?を使用し(て|ます)|javascript ?を有効に|我[们們]使用 ?cookie"
    r"|请启用 ?javascript|쿠키를 사용합니다"
)
# What a site's notices are about. News is about these too, but then it bears out its headline.
NOTICE = re.compile(
    r"cookie|consent|privacy|javascript|captcha|your browser|not a (ro)?bot|subscri[bp]|\b(log|sign)[ -]?in\b"
    r"|not (be )?found|n[o'’]t (find|exist)|no longer (exists|available)|maintenance|unavailable|try again|please wait"
    r"|zustimm|einwillig|datenschutz|\babo(nn|\b)|anmelden|nicht gefunden|wartung|connectez|introuvable|suscr[ií]"
    r"|abbona|assinante|inicia\w* sesi|n(o|ão) encontrad|inloggen|zaloguj|prenumer|kirjaudu|\babone|подпис(к|чик)"
    r"|войдите|не найден|اشترك|تسجيل الدخول"
    r"|ログイン|会員|見つかりません|メンテナンス|登[录錄]|订阅|訂閱|验证|不存在|로그인|구독"
)
WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]{2}|(?<!\w)[^\W\d_]{5}")  # endings vary


def is_wall(title: str, text: str) -> bool:
    if TITLE.match(title.strip()):
        return len(text) < LONGEST_WALL / 4 or bool(APPEAL.search(text[:LONGEST_WALL].lower()))
    # A wall says at once what it wants, and says little else.
    if not APPEAL.search(text[:OPENING].lower()):
        return False
    lines = text[: LONGEST_WALL * 4].lower().splitlines()
    share = sum(len(line) for line in lines if APPEAL.search(line) or "cookie" in line) / sum(map(len, lines))
    return share > (0.4 if len(text) < LONGEST_WALL else 0.6)


def is_notice(title: str, text: str, expected: str) -> bool:
    """A short message from the site, with few of the expected words."""
    if len(text) > LONGEST_NOTICE or not NOTICE.search(f"{title}\n{text[:NOTICE_OPENING]}".lower()):
        return False
    wanted = set(WORD.findall(expected.lower()))
    said = set(WORD.findall(text.lower()))
    return bool(wanted) and len(wanted & said) * 3 <= len(wanted)


def is_detour(asked: str, reached: str) -> bool:
    """Whether a redirect ended at a wall or at the site's front page."""
    before, after = urlsplit(asked), urlsplit(reached)
    same_site = before.netloc.removeprefix("www.") == after.netloc.removeprefix("www.")
    if same_site and before.path.strip("/") and not after.path.strip("/") and not after.query:
        return True
    return bool(ADDRESS.search(after.netloc + after.path)) and not ADDRESS.search(before.netloc + before.path)
