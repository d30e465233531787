"""Accounts, uploads, challenges and drafts. The record of the contest is the season's journal, not this."""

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
    members = models.TextField(default="")
    """One a line. This and the contact are for the team and the organiser alone."""
    contact = models.TextField(default="")
    accepted_rules = models.DateTimeField(null=True)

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
    file_sha256 = models.CharField(max_length=64, default="")
    """Of the file as it was sent, where `sha256` is of the bot in it."""
    received = models.DateTimeField()
    line = models.IntegerField(null=True)
    """The journal's length when it came. This orders it among the team's choices, whatever the clock does."""
    status = models.CharField(max_length=16, default=QUEUED, db_index=True)
    report = models.TextField(default="")
    """While it is queued: empty, or what it waits for."""
    sha256 = models.CharField(max_length=64, null=True)


class Challenge(models.Model):
    """Unranked games that a team asked for. Their logs and its output are files, in a folder of its own."""

    OPEN, FINISHED, STOPPED, REFUSED, FAILED = "open", "finished", "stopped", "refused", "failed"

    receipt = models.CharField(max_length=32, unique=True)
    """Its `id` in the API, and the name of its folder."""
    account = models.ForeignKey(Account, models.CASCADE)
    received = models.DateTimeField()
    player = models.IntegerField(null=True)
    """The team's version, by its number among the journal's players. None for a trial entry."""
    trial = models.TextField(default="")
    """The trial entry's file name."""
    rival = models.IntegerField()
    """The rival's number among the journal's players."""
    games = models.IntegerField()
    """How many were asked for."""
    results = models.JSONField(default=list)
    """A `season.ChallengeResult` for each game that has been played."""
    status = models.CharField(max_length=16, default=OPEN, db_index=True)
    problem = models.JSONField(null=True)
    """A `season.Problem`: why it was refused or failed, or the first fault of the team's bot."""
    size = models.BigIntegerField(null=True)
    """The bytes that its files take. None once they are removed: it then only counts for the allowance."""


class Draft(models.Model):
    """A text from the editor. Each visit to the editor writes a draft of its own, so none undoes another."""

    account = models.ForeignKey(Account, models.CASCADE)
    key = models.CharField(max_length=32)
    """The editor chooses it."""
    browser = models.CharField(max_length=64)
    """A hash of the session that saved it."""
    file_name = models.TextField()
    text = models.TextField()
    saved = models.DateTimeField()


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
