"""What the API remembers of a request after it has answered."""

from django.db import models
from django.utils import timezone
from rest_framework.utils.encoders import JSONEncoder

from classroom.people.models.classrooms import User
from core.jobs.models import Job


class StoredReply(models.Model):
    """The reply to a write that carried an `Idempotency-Key`."""

    caller = models.CharField(max_length=40)
    key = models.CharField(max_length=255)
    fingerprint = models.CharField(max_length=64)
    status = models.PositiveSmallIntegerField(default=0)
    location = models.CharField(max_length=500, blank=True)
    body = models.JSONField(null=True, encoder=JSONEncoder)
    is_erased = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["caller", "key"], name="one_reply_for_each_key")]

    def __str__(self) -> str:
        return f"{self.caller} {self.key}"


class Ticket(models.Model):
    """The jobs that one request started, which the API shows as one."""

    user = models.ForeignKey(User, models.CASCADE, "tickets")
    jobs = models.ManyToManyField(Job, "+")
    result_path = models.CharField(max_length=500)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"#{self.pk}"

    @property
    def status(self) -> Job.Status:
        statuses = {job.status for job in self.jobs.all()}
        if statuses == {Job.Status.QUEUED}:
            return Job.Status.QUEUED
        if statuses & {Job.Status.QUEUED, Job.Status.RUNNING}:
            return Job.Status.RUNNING
        return Job.Status.FAILED if Job.Status.FAILED in statuses else Job.Status.DONE

    @property
    def error(self) -> str:
        return next((job.error for job in self.jobs.all() if job.status == Job.Status.FAILED), "")
