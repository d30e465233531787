"""Accounts and the queue of uploads. The record of the contest is the season's journal, not this."""

from django.db import models


class Account(models.Model):
    """A team, or the organiser."""

    name = models.TextField()
    key = models.TextField(unique=True)
    """The name in a form that ignores letter case. It is empty for the organiser, and for no team."""
    token_hash = models.CharField(max_length=64, unique=True, null=True)
    epoch = models.IntegerField(default=0)
    """Raising it ends every session that was opened before."""
    last_sign_in = models.DateTimeField(null=True)

    @property
    def is_organiser(self) -> bool:
        return not self.key


class SignInLink(models.Model):
    account = models.ForeignKey(Account, models.CASCADE)
    secret_hash = models.CharField(max_length=64, unique=True)
    expires = models.DateTimeField()


class Upload(models.Model):
    QUEUED, ACCEPTED, REFUSED = "queued", "accepted", "refused"

    receipt = models.CharField(max_length=32, unique=True)
    """Its `id` in the API, its folder in the queue, and its mark in the journal."""
    account = models.ForeignKey(Account, models.PROTECT)
    file_name = models.TextField()
    size = models.BigIntegerField()
    received = models.DateTimeField()
    status = models.CharField(max_length=16, default=QUEUED, db_index=True)
    report = models.TextField(default="")
    sha256 = models.CharField(max_length=64, null=True)


class Setting(models.Model):
    """What the server must remember about itself: its address, its cookies' key, the join code."""

    name = models.CharField(max_length=64, primary_key=True)
    value = models.TextField()

    @classmethod
    def read(cls, name: str) -> str:
        return cls.objects.filter(name=name).values_list("value", flat=True).first() or ""

    @classmethod
    def write(cls, name: str, value: str) -> None:
        if cls.read(name) != value:  # so that a restart needs no room on the disk
            cls.objects.update_or_create(name=name, defaults={"value": value})
