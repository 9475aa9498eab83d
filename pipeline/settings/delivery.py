"""[email], [[recipients]], [digest], [translation] and [[chats]]"""

from typing import Literal

from pipeline.settings.section import Address, Section, Text


class Email(Section):
    host: Text
    port: int = 587
    security: Literal["starttls", "tls", "none"] = "starttls"
    sender: Text


class Recipient(Section):
    email: Address


class Digest(Section):
    pass


class Translation(Section):
    pass


class Chat(Section):
    pass
